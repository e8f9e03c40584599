import { readText } from '../../shared/project/files.ts';
import { compileEach } from '../../shared/registry/compile/index.ts';
import { DEFAULT_LIMITS, type Limits } from '../../shared/registry/config.ts';
import { ProcgateError } from '../../shared/registry/errors.ts';
import type { Procedure } from '../../shared/registry/lock.ts';
import { propertyNames } from '../../shared/registry/names.ts';
import type { Settings } from '../project/edit/settings.ts';
import { newSettings } from '../project/edit/switching.ts';
import type { Entry } from '../project/inventory.ts';
import { plainSettings } from './drafts.ts';
import type { Snapshot, Workspace } from './workspace.ts';

export interface CatalogRow extends Entry {
  schema: string;
  kind: Procedure['kind'] | undefined;
  /** Their names, for searching. */
  parameters: string;
  /** Where its settings do not fit the lock. */
  fault?: string;
}

export interface ToolDetails {
  entry: Entry;
  /** Undefined if the lock has lost it. */
  procedure: Procedure | undefined;
  /** What agents call each parameter. */
  properties: string[];
  settings: Settings;
  projectLimits: Limits;
}

export function catalog({ entries, file, lock, findRoutine }: Snapshot): CatalogRow[] {
  const { issues } = compileEach(file.config, lock);
  const faults = new Map(issues.map(({ path, message }) => [path[1], `${path.slice(2).join('.')}: ${message}`]));
  const rows = [...entries.values()].map((entry) => {
    const procedure = findRoutine(entry.procedure);
    return {
      ...entry,
      schema: procedure?.schema ?? entry.procedure.split('.')[0]!,
      kind: procedure?.kind,
      parameters: procedure?.parameters.map(({ name }) => name).join(' ') ?? '',
      fault: faults.get(entry.tool),
    };
  });
  // By procedure, so that a row keeps its place when it is switched or renamed.
  const { compare } = new Intl.Collator('en', { numeric: true });
  return rows.toSorted((a, b) => compare(a.procedure, b.procedure));
}

export function toolDetails(snapshot: Snapshot, name: string): ToolDetails {
  const { entries, file, lock, findRoutine } = snapshot;
  const entry = entries.get(name);
  if (!entry) throw new ProcgateError(`There is no tool ${name}. It may have been renamed or removed.`);
  const procedure = findRoutine(entry.procedure);
  return {
    entry,
    procedure,
    properties: propertyNames(procedure?.parameters ?? []),
    settings: plainSettings(file, name) ?? newSettings(lock)(entry),
    projectLimits: { ...DEFAULT_LIMITS, ...file.config.limits },
  };
}

/** Null where the login may not read it. */
export async function sourceText(workspace: Workspace, name: string): Promise<string | null> {
  const { file, findRoutine } = workspace.read();
  const procedure = findRoutine(name);
  if (!procedure) return null;
  if (procedure.kind !== 'method') return (await workspace.source.definitionOf(procedure)) ?? null;
  const provider = file.config.providers.find((listed) => listed === procedure.file);
  return (provider && readText(workspace.project.path(provider))) ?? null;
}
