import { createRequire } from 'node:module';
import { breakingDrift } from '../../registry/drift/breaking.ts';
import { ProcgateError } from '../../registry/errors.ts';
import { parseLock, type Lock } from '../../registry/lock.ts';
import type { Registry } from '../../registry/tool.ts';
import type { ConfigFile } from '../config-file.ts';
import type { ProjectFiles } from '../project-files.ts';
import { cachedSignatures } from './cache.ts';
import type { Signatures } from './signatures.ts';

export function scanProviders(project: ProjectFiles, file: ConfigFile, lock: Lock): Signatures {
  const { providers } = file.config;
  if (providers.length === 0) return { methods: [], files: [], inputs: [] };
  return cachedSignatures(project, providers, lock, () => {
    // The compiler takes half a second to load, and a construct cannot wait for an import.
    const { readSignatures } = createRequire(import.meta.url)('./signatures.js') as typeof import('./signatures.ts');
    const read = file.locating(() => readSignatures(project.folder, providers, lock));
    // In the lock's own order of keys, so that the two can be compared.
    return { ...read, methods: parseLock({ ...lock, procedures: read.methods, methods: undefined }).procedures };
  });
}

/**
 * Arguments are passed by position, so code must never run under a signature that it no longer has.
 * Gives the files that the providers are made of.
 */
export function requireScanned(project: ProjectFiles, { tools, engine }: Registry): string[] {
  const methodTools = tools.filter(({ procedure }) => procedure.kind === 'method');
  if (methodTools.length === 0) return [];
  const { methods, files } = scanProviders(project, project.readConfig(), project.readLock());
  const changes = [...breakingDrift(methodTools, methods, engine).values()].flat();
  if (changes.length > 0)
    throw new ProcgateError(`${changes.join('\n')}\nA provider has changed since the last scan. Run "procgate scan".`);
  return files;
}
