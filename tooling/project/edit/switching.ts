import type { ConfigFile } from '../../../shared/project/config-file.ts';
import type { Lock } from '../../../shared/registry/lock.ts';
import { qualifiedName } from '../../../shared/registry/qualified-name.ts';
import type { Entry } from '../inventory.ts';
import { requireFit, settingsOf, withTools } from './index.ts';
import type { Settings } from './settings.ts';

export function whyNotEnabled({ state, procedure, note }: Entry): string | undefined {
  return state === 'unusable' || state === 'missing' ? `${procedure} cannot be enabled. ${note}` : undefined;
}

/** Gives the first settings of something that the config does not have yet. */
export function newSettings({ methods = [] }: Lock): (entry: Entry) => Settings {
  const names = new Set(methods.map(qualifiedName));
  return ({ procedure }) => ({ [names.has(procedure) ? 'method' : 'procedure']: procedure });
}

export function withSwitched(file: ConfigFile, lock: Lock, switches: [entry: Entry, enabled: boolean][]): ConfigFile {
  const first = newSettings(lock);
  const edited = withTools(
    file,
    new Map(
      switches.map(([entry, enabled]) => [entry.tool, { ...(settingsOf(file, entry.tool) ?? first(entry)), enabled }]),
    ),
  );
  // Disabling has to work on a tool that no longer fits the lock, since it may be the way out.
  requireFit(
    edited,
    switches.flatMap(([{ tool }, enabled]) => (enabled ? [tool] : [])),
    lock,
  );
  return edited;
}
