import { CONFIG_FILE } from '../../shared/project/config-file.ts';
import { LOCK_FILE } from '../../shared/project/project-files.ts';
import { findDrift } from '../../shared/registry/drift/index.ts';
import { routinesOf } from '../../shared/registry/lock.ts';
import { qualifiedName } from '../../shared/registry/qualified-name.ts';
import { adoptScan } from '../project/locking.ts';
import { newConfig } from '../project/new-config.ts';
import type { Project } from '../project/project.ts';
import { scanDatabase } from '../project/scanning.ts';
import { refreshSchemaCopy } from '../schema/editors.ts';
import { driftLine } from './drift.ts';
import { count, print, printJson, tell } from './output.ts';

const ADVICE = ' Next: procgate list, and procgate enable';

export async function scan(project: Project, { json }: { json?: boolean }, advice = ADVICE): Promise<void> {
  const existing = project.hasConfig ? project.readConfig() : undefined;
  const previous = project.hasLock ? project.readLock() : undefined;
  const lock = adoptScan(project, await scanDatabase(project, previous, tell), { file: existing, previous });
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
