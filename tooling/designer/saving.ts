import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import { CONFIG_FILE, type ConfigFile } from '../../shared/project/config-file.ts';
import { ProcgateError } from '../../shared/registry/errors.ts';
import { requireFit, withToolRenamed, withTools } from '../project/edit/index.ts';
import { EditConflict, saveEdit } from '../project/edit/save.ts';
import { changesBetween } from '../project/edit/settings.ts';
import { whyNotEnabled, withSwitched } from '../project/edit/switching.ts';
import type { Entry } from '../project/inventory.ts';
import { toolDetails } from './catalog.ts';
import { diffOf, type DiffLine } from './diff.ts';
import { draftSchema, settingsToWrite, type Draft } from './drafts.ts';
import { draftRemarks, idleTenantPatterns } from './remarks.ts';
import type { Snapshot, Workspace } from './workspace.ts';

/** A diff takes time by the square of its length, and nobody reads more. */
const MOST_SWITCHES_SHOWN = 100;

const switchSchema = z.object({ tool: z.string(), procedure: z.string(), enabled: z.boolean() });
export const editSchema = z.union([z.object({ draft: draftSchema }), z.object({ switches: z.array(switchSchema) })]);

export type Switch = z.infer<typeof switchSchema>;
export type Edit = z.infer<typeof editSchema>;

export interface Plan {
  /** Of the files that the diff was made from. */
  revision: string;
  diff: DiffLine[];
  remarks: string[];
}

function requireEnablable(entry: Entry): void {
  const obstacle = whyNotEnabled(entry);
  if (obstacle && !entry.enabled) throw new ProcgateError(obstacle);
}

function withDraft(snapshot: Snapshot, draft: Draft): ConfigFile {
  const { file, lock } = snapshot;
  const { entry, settings } = toolDetails(snapshot, draft.tool);
  if (changesBetween(draft.base, settings).length > 0)
    throw new EditConflict(`${draft.tool} has been changed elsewhere in ${CONFIG_FILE} since you began.`);
  const renames = draft.name !== draft.tool;
  if (renames && Object.hasOwn(file.config.tools, draft.name))
    throw new ProcgateError(`Another tool is named ${draft.name}.`);
  if (draft.settings['enabled']) requireEnablable(entry);
  const named = renames && entry.configured ? withToolRenamed(file, draft.tool, draft.name) : file;
  const edited = withTools(named, new Map([[draft.name, settingsToWrite(file, draft)]]));
  requireFit(edited, [draft.name], lock);
  return edited;
}

function withSwitches({ file, lock, entries }: Snapshot, switches: Switch[]): ConfigFile {
  const changes = switches.flatMap(({ tool, procedure, enabled }): [Entry, boolean][] => {
    const entry = entries.get(tool);
    if (entry?.procedure !== procedure)
      throw new EditConflict(
        `${tool} has been renamed, removed or given another procedure elsewhere. Switch it again.`,
      );
    if (enabled) requireEnablable(entry);
    return entry.enabled === enabled ? [] : [[entry, enabled]];
  });
  return withSwitched(file, lock, changes);
}

/** A large config takes a second to parse, so a save uses what its plan made. */
const planned = new WeakMap<Snapshot, { edit: Edit; file: ConfigFile }>();

function edited(snapshot: Snapshot, edit: Edit): ConfigFile {
  const last = planned.get(snapshot);
  if (last && isDeepStrictEqual(last.edit, edit)) return last.file;
  const file = 'draft' in edit ? withDraft(snapshot, edit.draft) : withSwitches(snapshot, edit.switches);
  planned.set(snapshot, { edit, file });
  return file;
}

export function plan(snapshot: Snapshot, edit: Edit): Plan {
  const { file, revision } = snapshot;
  const isLong = 'switches' in edit && edit.switches.length > MOST_SWITCHES_SHOWN;
  const whole = edited(snapshot, edit);
  const shown = isLong ? withSwitches(snapshot, edit.switches.slice(0, MOST_SWITCHES_SHOWN)) : whole;
  const cut = isLong
    ? [`These are the first ${MOST_SWITCHES_SHOWN} of ${edit.switches.length} switches. The others are alike.`]
    : [];
  return {
    revision,
    diff: diffOf(file.text, shown.text),
    remarks: [
      ...cut,
      ...('draft' in edit ? draftRemarks(snapshot, whole.config, edit.draft) : []),
      ...idleTenantPatterns(whole.config),
    ],
  };
}

/** Writes what `plan` showed, and nothing else. */
export async function save(workspace: Workspace, edit: Edit, revision: string): Promise<void> {
  const snapshot = workspace.read();
  if (snapshot.revision !== revision)
    throw new EditConflict(`The project's files were changed elsewhere while you looked, so nothing was written.`);
  saveEdit(workspace.project, snapshot.file, edited(snapshot, edit));
  await workspace.announce();
}
