import { CONFIG_FILE } from '../../shared/project/config-file.ts';
import { writeText } from '../../shared/project/files.ts';
import { LOCK_FILE } from '../../shared/project/project-files.ts';
import { DECLARATIONS_FILE, declarationsOf } from '../../shared/project/providers/declarations.ts';
import { findDrift, findHiddenRenames } from '../../shared/registry/drift/index.ts';
import { ProcgateError } from '../../shared/registry/errors.ts';
import { routinesOf } from '../../shared/registry/lock.ts';
import { qualifiedName } from '../../shared/registry/qualified-name.ts';
import { newConfig } from '../project/new-config.ts';
import type { Project } from '../project/project.ts';
import { scanDatabase, withMethods } from '../project/scanning.ts';
import { refreshSchemaCopy } from '../schema/editors.ts';
import { driftLine } from './drift.ts';
import { count, print, printJson, tell } from './output.ts';

const ADVICE = ' Next: procgate list, and procgate enable';

export async function scan(project: Project, { json }: { json?: boolean }, advice = ADVICE): Promise<void> {
  const existing = project.hasConfig ? project.readConfig() : undefined;
  const previous = project.hasLock ? project.readLock() : undefined;
  const ofDatabase = await scanDatabase(project, previous, tell);
  // Written first, since a provider that does not compile is mended against these.
  if (existing?.config.providers.length) writeText(project.path(DECLARATIONS_FILE), declarationsOf(ofDatabase));
  const lock = existing ? withMethods(project, existing, ofDatabase) : ofDatabase;
  const renames = existing && previous ? findHiddenRenames(existing.config, previous, lock) : [];
  if (renames.length > 0) {
    throw new ProcgateError(
      `${renames.join('\n')}\n${LOCK_FILE} was not written. In ${CONFIG_FILE}, hide the new name, or remove the old one if the new column may be shown. Then scan again.`,
    );
  }
  project.writeLock(lock);
  const file = existing ?? newConfig(project);
  if (!existing) {
    project.writeConfig(file);
    tell(`Created ${CONFIG_FILE}.`);
  }
  refreshSchemaCopy(project, file.text);
  const changes = previous ? findDrift(file.config, previous, lock) : [];
  const remarks = routinesOf(lock)
    .filter(({ problem, note }) => problem ?? note)
    .map((procedure) => ({ procedure: qualifiedName(procedure), problem: procedure.problem, note: procedure.note }));
  if (json) printJson({ procedures: lock.procedures.length, methods: lock.methods?.length, remarks, changes });
  else {
    for (const { procedure, problem, note } of remarks)
      print(`${procedure}${problem ? ' cannot be a tool' : ''}: ${problem ?? note}`);
    // What widens a tool comes last, where it will be seen.
    const ordered = changes.toSorted((a, b) => Math.sign(a.widens.length) - Math.sign(b.widens.length));
    for (const change of ordered) print(driftLine(change, { breaks: 'changes', widens: 'WIDENS' }));
    print(
      `Wrote ${count(lock.procedures.length, 'procedure')}${lock.methods ? ` and ${count(lock.methods.length, 'method')}` : ''} to ${LOCK_FILE}.${advice}`,
    );
  }
  project.compile(file, lock);
}
