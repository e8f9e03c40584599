import { readdirSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Lock } from '../../registry/lock.ts';
import { digestOf } from '../digest.ts';
import { writeText } from '../files.ts';
import type { ProjectFiles } from '../project-files.ts';
import { areUnchanged } from './inputs.ts';
import type { Signatures } from './signatures.ts';

const CACHE_FILE = 'providers.json';
const SHARED = fileURLToPath(new URL('../..', import.meta.url));

let ownCode: string | undefined;
const lockDigests = new WeakMap<Lock['procedures'], string>();

/** By its content, since a procgate that is installed from git changes while its version does not. */
function digestOfOwnCode(): string {
  const files = ['project', 'registry'].flatMap((folder) =>
    readdirSync(path.join(SHARED, folder), { recursive: true, encoding: 'utf8' })
      .filter((name) => name.endsWith('.js'))
      .map((name) => readFileSync(path.join(SHARED, folder, name), 'utf8')),
  );
  return digestOf([createRequire(import.meta.url)('ts-morph/package.json'), files]);
}

function keyOf(folder: string, providers: string[], { engine, procedures }: Lock): string {
  if (!lockDigests.has(procedures)) lockDigests.set(procedures, digestOf(procedures));
  return digestOf([(ownCode ??= digestOfOwnCode()), folder, providers, engine, lockDigests.get(procedures)]);
}

function kept(file: string, key: string): Signatures | undefined {
  try {
    const entry = JSON.parse(readFileSync(file, 'utf8')) as Signatures & { key: string };
    return entry.key === key && areUnchanged(entry.inputs) ? entry : undefined;
  } catch {
    return undefined;
  }
}

/** The last signatures that were read, if all that they came from is the same, and otherwise new ones. */
export function cachedSignatures(
  project: ProjectFiles,
  providers: string[],
  lock: Lock,
  read: () => Signatures,
): Signatures {
  const [file, key] = [path.join(project.stateFolder, CACHE_FILE), keyOf(project.folder, providers, lock)];
  const earlier = kept(file, key);
  if (earlier) return earlier;
  const signatures = read();
  try {
    project.ensureStateFolder();
    writeText(file, JSON.stringify({ key, ...signatures }));
  } catch {
    // A folder that cannot be written to only costs time.
  }
  return signatures;
}
