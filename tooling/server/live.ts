import { statSync, unwatchFile, watchFile } from 'node:fs';
import { CONFIG_FILE } from '../../shared/project/config-file.ts';
import { LOCK_FILE } from '../../shared/project/project-files.ts';
import type { Config } from '../../shared/registry/config.ts';
import { messageOf, SourceError } from '../../shared/registry/errors.ts';
import type { Source } from '../../shared/registry/source.ts';
import type { Registry } from '../../shared/registry/tool.ts';
import { memoryApprovals } from '../../shared/runtime/approvals.ts';
import type { Log } from '../../shared/runtime/log.ts';
import { RateLimiter } from '../../shared/runtime/rate-limit.ts';
import type { Services } from '../../shared/runtime/services.ts';
import type { Project } from '../project/project.ts';
import { loadProviders } from '../project/providers.ts';
import { toolsToWithhold } from './withheld.ts';

/** Polling follows an editor that saves by renaming, and works on a mounted folder. */
const POLL_MS = 200;

export interface Serving<Built> {
  source: Source;
  log: Log;
  /** If it throws on a reload, what was built before stays. */
  build(registry: Registry, services: Services, previous?: Built): Built;
  summary(registry: Registry): string;
  tell(news: string): void;
}

export interface Live<Built> {
  current: () => Built;
  /** Without waiting for the change to be noticed. */
  reload: () => Promise<void>;
  stop(): void;
}

function stampOf(file: string): string {
  const stats = statSync(file, { throwIfNoEntry: false });
  return `${stats?.ino} ${stats?.size} ${stats?.ctimeMs}`;
}

/** Keeps something that is built from the registry in step with the config, the lock and the providers. */
export async function keepLive<Built>(
  project: Project,
  registry: Registry,
  serving: Serving<Built>,
): Promise<Live<Built>> {
  const { source, log } = serving;
  const services = { source, log, approvals: memoryApprovals(), limiter: new RateLimiter() };
  const watched = new Set<string>();
  /** The last files that loaded whole. */
  let loaded: { config: Config; registry: Registry; providers: Services['providers'] };
  const build = async (from: Registry, previous?: Built): Promise<Built> => {
    const { config } = project.readConfig();
    const { providers, files } = await loadProviders(project, from, log);
    files.forEach(watch);
    const next = serving.build(from, { ...services, providers }, previous);
    loaded = { config, registry: from, providers };
    return next;
  };
  let withheld: string[] = [];
  const withhold = (failure: unknown): void => {
    try {
      withheld = toolsToWithhold(loaded.config, project.readConfig().config, failure);
    } catch {
      // A config that cannot be read says nothing of any tool.
      return;
    }
    const names = new Set(withheld);
    const tools = loaded.registry.tools.filter(({ definition }) => !names.has(definition.name));
    built = serving.build({ ...loaded.registry, tools }, { ...services, providers: loaded.providers }, built);
  };
  let lastRead: string | undefined;
  const rebuild = async (): Promise<void> => {
    try {
      // One change can be noticed many times: for each file that it touches, and by whoever made it.
      const stamps = [...watched].map(stampOf).join();
      if (stamps === lastRead) return;
      lastRead = stamps;
      const changed = project.registry();
      built = await build(changed, built);
      withheld = [];
      serving.tell(`Reloaded: ${serving.summary(changed)}.`);
    } catch (error) {
      if (error instanceof SourceError) error.files.forEach(watch);
      withhold(error);
      const but = withheld.length > 0 ? `, except for those whose changes now wait: ${withheld.join(', ')}` : '';
      serving.tell(`${messageOf(error)}\nStill serving the tools as they were${but}.`);
    }
  };
  // One at a time, so that a slow reload never replaces a later one.
  let reloading = Promise.resolve();
  const reload = (): Promise<void> => (reloading = reloading.then(rebuild));
  const watch = (file: string): void => {
    if (!watched.has(file)) watchFile(file, { interval: POLL_MS, persistent: false }, () => void reload());
    watched.add(file);
  };
  let built: Built = await build(registry);
  for (const name of [CONFIG_FILE, LOCK_FILE]) watch(project.path(name));
  return { current: () => built, reload, stop: () => watched.forEach((file) => unwatchFile(file)) };
}
