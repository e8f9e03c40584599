import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { requireScanned } from '../../shared/project/providers/index.ts';
import { messageOf, ProcgateError } from '../../shared/registry/errors.ts';
import type { Registry } from '../../shared/registry/tool.ts';
import type { Log } from '../../shared/runtime/log.ts';
import { logStrayRejections } from '../../shared/runtime/methods/stray.ts';
import type { Providers } from '../../shared/runtime/services.ts';
import type { Project } from './project.ts';

/** A module is never unloaded, so code that has not changed is not loaded again. */
const loaded = new WeakMap<Project, { code: string; classes: Providers }>();

async function importCode(code: string): Promise<Providers> {
  const folder = await mkdtemp(path.join(tmpdir(), 'procgate-providers-'));
  try {
    const file = path.join(folder, 'providers.mjs');
    await writeFile(file, code);
    return ((await import(pathToFileURL(file).href)) as { default: Providers }).default;
  } catch (error) {
    throw new ProcgateError(`A provider failed as it was loaded: ${messageOf(error)}`);
  } finally {
    await rm(folder, { recursive: true });
  }
}

/** The registry's provider classes, bundled as a deploy would bundle them, and the files that they are made of. */
export async function loadProviders(
  project: Project,
  registry: Registry,
  log: Log,
): Promise<{ providers: () => Promise<Providers>; files: string[] }> {
  const files = requireScanned(project, registry);
  if (files.length === 0) return { providers: () => Promise.resolve({}), files };
  logStrayRejections(log);
  const { bundleProviders } = await import('../../shared/project/providers/bundle.ts');
  const code = bundleProviders(project.folder, registry.tools)!;
  const last = loaded.get(project);
  if (last?.code === code) return { providers: () => Promise.resolve(last.classes), files };
  // A file may have been saved since it was checked, and before it was bundled.
  requireScanned(project, registry);
  const classes = await importCode(code);
  loaded.set(project, { code, classes });
  return { providers: () => Promise.resolve(classes), files };
}
