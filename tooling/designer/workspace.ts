import { statSync } from 'node:fs';
import { CONFIG_FILE, type ConfigFile } from '../../shared/project/config-file.ts';
import { LOCK_FILE } from '../../shared/project/project-files.ts';
import { procedureFinder } from '../../shared/registry/compile/find.ts';
import { routinesOf, type Lock, type Procedure } from '../../shared/registry/lock.ts';
import type { Source } from '../../shared/registry/source.ts';
import { inventory, type Entry } from '../project/inventory.ts';
import type { Project } from '../project/project.ts';

/** The project's files at one moment. */
export interface Snapshot {
  revision: string;
  file: ConfigFile;
  lock: Lock;
  /** By tool name. */
  entries: Map<string, Entry>;
  findRoutine: (name: string) => Procedure | undefined;
}

/** The project that the Designer works on. Its files are the only state, and are read again when they change. */
export class Workspace {
  readonly project: Project;
  readonly source: Source;
  /** Lets a server in the same process take up a change before the page is told that it is saved. */
  readonly announce: () => Promise<void>;
  #last: Snapshot | undefined;

  constructor(project: Project, source: Source, announce: () => Promise<void> = () => Promise.resolve()) {
    this.project = project;
    this.source = source;
    this.announce = announce;
  }

  /** Changes whenever either file does. */
  get revision(): string {
    const stamps = [CONFIG_FILE, LOCK_FILE].map((name) => {
      const stats = statSync(this.project.path(name), { bigint: true, throwIfNoEntry: false });
      return stats ? `${stats.ino}.${stats.size}.${stats.ctimeNs}` : 'none';
    });
    return stamps.join(' ');
  }

  read(): Snapshot {
    const { revision } = this;
    if (this.#last?.revision === revision) return this.#last;
    const [file, lock] = [this.project.readConfig(), this.project.readLock()];
    this.project.requireEngine(lock.engine);
    const entries = new Map(inventory(file.config, lock).map((entry) => [entry.tool, entry]));
    return (this.#last = { revision, file, lock, entries, findRoutine: procedureFinder(routinesOf(lock)) });
  }
}
