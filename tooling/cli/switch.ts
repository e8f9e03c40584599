import { ProcgateError } from '../../shared/registry/errors.ts';
import { saveEdit } from '../project/edit/save.ts';
import { whyNotEnabled, withSwitched } from '../project/edit/switching.ts';
import { inventory, select } from '../project/inventory.ts';
import type { Project } from '../project/project.ts';
import { reviewOf } from '../project/review.ts';
import { print, printJson, tell } from './output.ts';

export function setEnabled(
  project: Project,
  patterns: string[],
  { enabled, json }: { enabled: boolean; json?: boolean },
): void {
  const [file, lock] = [project.readConfig(), project.readLock()];
  const chosen = select(inventory(file.config, lock), patterns);
  const reasons = enabled ? chosen.flatMap((entry) => whyNotEnabled(entry) ?? []) : [];
  if (reasons.length === chosen.length) throw new ProcgateError(reasons.join('\n'));
  const changed = chosen.filter((entry) => entry.enabled !== enabled && !(enabled && whyNotEnabled(entry)));
  const edited = withSwitched(
    file,
    lock,
    changed.map((entry) => [entry, enabled]),
  );
  if (changed.length > 0) saveEdit(project, file, edited);
  reasons.forEach(tell);
  const verb = enabled ? 'enabled' : 'disabled';
  if (json) printJson({ [verb]: changed.map(({ tool, procedure }) => ({ tool, procedure })) });
  else print(changed.map(({ tool, procedure }) => `${verb} ${tool} (${procedure})`).join('\n') || `Already ${verb}.`);
  const names = changed.map(({ tool }) => tool);
  if (enabled) reviewOf(edited.compile(lock, names), edited.config.tools).forEach(tell);
}
