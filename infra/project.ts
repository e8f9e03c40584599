import type { ConfigFile } from '../shared/project/config-file.ts';
import { ProjectFiles } from '../shared/project/project-files.ts';
import { bundleProviders } from '../shared/project/providers/bundle.ts';
import { requireScanned } from '../shared/project/providers/index.ts';
import { DEPLOYED_NAME, DEPLOYED_NAME_RULE } from '../shared/registry/config-deploy.ts';
import type { Config } from '../shared/registry/config.ts';
import type { Path } from '../shared/registry/errors.ts';
import type { Migration } from '../shared/registry/source.ts';
import type { Registry, Tool } from '../shared/registry/tool.ts';
import { Neighbours } from './neighbours.ts';

/** A project's folder, read once for all the tenants of an app. */
export class ProcgateProject {
  readonly file: ConfigFile;
  readonly config: Config;
  readonly registry: Registry;
  readonly migrations: Migration[] | undefined;
  readonly neighbours = new Neighbours();
  readonly #folder: string;
  readonly #providers = new Map<string, string | undefined>();

  constructor(folder: string) {
    const files = new ProjectFiles(folder);
    this.file = files.readConfig();
    this.config = this.file.config;
    this.registry = files.compile(this.file);
    this.#folder = files.folder;
    requireScanned(files, this.registry);
    this.migrations = files.hasMigrations ? files.readMigrations() : undefined;
    if (!DEPLOYED_NAME.test(this.config.name)) this.refuse(['name'], `to deploy, ${DEPLOYED_NAME_RULE}`);
  }

  /** The code of the providers that some tools need, bundled once for all the tenants that need the same. */
  providersOf(tools: Tool[]): string | undefined {
    const key = [...new Set(tools.flatMap(({ procedure }) => (procedure.file ? [procedure.schema] : [])))].join();
    if (!this.#providers.has(key)) this.#providers.set(key, bundleProviders(this.#folder, tools));
    return this.#providers.get(key);
  }

  refuse(path: Path, message: string): never {
    return this.file.refuse([{ path, message }]);
  }
}
