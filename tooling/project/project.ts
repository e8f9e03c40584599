import { CONFIG_FILE, type ConfigFile } from '../../shared/project/config-file.ts';
import { writeText } from '../../shared/project/files.ts';
import { LOCK_FILE, ProjectFiles } from '../../shared/project/project-files.ts';
import { ProcgateError } from '../../shared/registry/errors.ts';
import type { Engine, Lock } from '../../shared/registry/lock.ts';
import type { Source } from '../../shared/registry/source.ts';
import type { Registry } from '../../shared/registry/tool.ts';
import { usingSource } from '../../shared/sources/open.ts';
import { engineOf } from '../../shared/sources/url.ts';
import { ENV_FILE, URL_VARIABLE, urlInEnvFile } from './env-file.ts';

const ENGINE_NAMES: Record<Engine, string> = { sqlserver: 'SQL Server', postgres: 'PostgreSQL' };

/** A project's files, with the means to write them and with its database. */
export class Project extends ProjectFiles {
  /** Undefined for the embedded database. */
  readonly #url: string | undefined;

  constructor(folder: string, options: { embedded?: boolean } = {}) {
    super(folder);
    this.#url = options.embedded ? undefined : process.env[URL_VARIABLE] || urlInEnvFile(this.path(ENV_FILE));
  }

  get engine(): Engine {
    return this.#url === undefined ? 'postgres' : engineOf(this.#url);
  }

  writeConfig(file: ConfigFile): void {
    writeText(this.path(CONFIG_FILE), file.text);
    this.lastConfig = file;
  }

  writeLock(lock: Lock): void {
    writeText(this.path(LOCK_FILE), `${JSON.stringify(lock, undefined, 2)}\n`);
  }

  /** The registry, or as much of it as `names` asks for, for use on this project's database. */
  registry(names?: string[]): Registry {
    const registry = this.readConfig().compile(this.readLock(), names);
    this.requireEngine(registry.engine);
    return registry;
  }

  /** Refuses a lock that was made from the other engine, before anything is sent or created. */
  requireEngine(engine: Engine): void {
    if (this.engine === engine) return;
    const database =
      this.#url === undefined ? `${URL_VARIABLE} is not set` : `${URL_VARIABLE} names ${ENGINE_NAMES[this.engine]}`;
    throw new ProcgateError(
      `${LOCK_FILE} was scanned from ${ENGINE_NAMES[engine]}, but ${database}. Set it, or delete the lock and scan again.`,
    );
  }

  /** Opens the database for the length of some work. */
  async withSource<T>(work: (source: Source) => Promise<T>, progress: (step: string) => void): Promise<T> {
    if (this.#url !== undefined) return usingSource(this.#url, undefined, work);
    const source = (await import('../embedded/index.ts')).openEmbedded(this.ensureStateFolder(), progress);
    return work(source).finally(() => source.close());
  }
}
