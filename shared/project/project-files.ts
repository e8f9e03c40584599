import { existsSync, mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { messageOf, ProcgateError } from '../registry/errors.ts';
import { newerFormat } from '../registry/format-version.ts';
import { LOCK_VERSION, parseLock, type Lock } from '../registry/lock.ts';
import type { Migration } from '../registry/source.ts';
import type { Registry } from '../registry/tool.ts';
import { CONFIG_FILE, ConfigFile } from './config-file.ts';
import { digestOf } from './digest.ts';
import { readText } from './files.ts';

export const LOCK_FILE = 'procgate.lock.json';

function lockOf(text: string): Lock {
  let newer: string | undefined;
  try {
    const data: unknown = JSON.parse(text);
    newer = newerFormat(data, LOCK_VERSION);
    if (!newer) return parseLock(data);
  } catch (error) {
    throw new ProcgateError(
      `${LOCK_FILE} cannot be read: ${messageOf(error).split('\n')[0]}\nRestore it, or delete it and run "procgate scan".`,
    );
  }
  throw new ProcgateError(`${LOCK_FILE}: ${newer}`);
}

/** Reads a project's folder, for the CLI and for synthesis. */
export class ProjectFiles {
  readonly folder: string;
  protected lastConfig: ConfigFile | undefined;
  #lastLock: { text: string; lock: Lock } | undefined;

  constructor(folder: string) {
    this.folder = path.resolve(folder);
    if (!existsSync(this.folder)) throw new ProcgateError(`There is no folder ${this.folder}.`);
  }

  path(...parts: string[]): string {
    return path.join(this.folder, ...parts);
  }

  get hasConfig(): boolean {
    return existsSync(this.path(CONFIG_FILE));
  }

  get hasLock(): boolean {
    return existsSync(this.path(LOCK_FILE));
  }

  get hasMigrations(): boolean {
    return existsSync(this.path('sql'));
  }

  /** What is kept on this machine alone. */
  get stateFolder(): string {
    return this.path('.procgate');
  }

  ensureStateFolder(): string {
    mkdirSync(this.stateFolder, { recursive: true });
    writeFileSync(path.join(this.stateFolder, '.gitignore'), '*\n');
    return this.stateFolder;
  }

  /** Parsed again only if its text has changed. */
  readConfig(): ConfigFile {
    const text = readText(this.path(CONFIG_FILE));
    if (text === undefined)
      throw new ProcgateError(
        `There is no ${CONFIG_FILE} in ${this.folder}. Run "procgate init" to make a project, or name one with -C.`,
      );
    if (this.lastConfig?.text !== text) this.lastConfig = new ConfigFile(text);
    return this.lastConfig;
  }

  /** Parsed again only if its text has changed. It is shared, and so not to be altered. */
  readLock(): Lock {
    const text = readText(this.path(LOCK_FILE));
    if (text === undefined)
      throw new ProcgateError(`There is no ${LOCK_FILE} in ${this.folder}. Run "procgate scan" first.`);
    if (this.#lastLock?.text !== text) this.#lastLock = { text, lock: lockOf(text) };
    return this.#lastLock.lock;
  }

  readMigrations(): Migration[] {
    if (!this.hasMigrations)
      throw new ProcgateError(`There is no sql/ folder in ${this.folder}, so there is nothing to apply.`);
    const names = readdirSync(this.path('sql')).filter((name) => /^[^.].*\.sql$/is.test(name));
    return names.toSorted().map((name) => {
      const script = readText(this.path('sql', name)) ?? '';
      // git changes line ends from one machine to the next, and that is no change to the file.
      return { name, script, checksum: digestOf(script.replaceAll('\r\n', '\n')) };
    });
  }

  /** The registry, from the files as they are now. */
  compile(file = this.readConfig(), lock = this.readLock()): Registry {
    return file.compile(lock);
  }
}
