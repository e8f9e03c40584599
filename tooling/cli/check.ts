import { findDrift, findUnverified } from '../../shared/registry/drift/index.ts';
import { inventory } from '../project/inventory.ts';
import type { Project } from '../project/project.ts';
import { forComparison, scanDatabase } from '../project/scanning.ts';
import { driftLine } from './drift.ts';
import { count, print, printJson, tell } from './output.ts';

export async function check(project: Project, { json }: { json?: boolean }): Promise<void> {
  const [file, lock] = [project.readConfig(), project.readLock()];
  const { tools } = file.compile(lock);
  const scanned = forComparison(project, file, lock, await scanDatabase(project, lock, tell));
  const [drift, unverified] = [findDrift(file.config, lock, scanned), findUnverified(tools, scanned)];
  const unusable = inventory(file.config, lock).filter(({ enabled, state }) => enabled && state === 'unusable');
  const broken = [...new Set([...drift.flatMap(({ breaks }) => breaks), ...unusable.map(({ tool }) => tool)])];
  if (broken.length > 0) process.exitCode = 1;
  if (json) return printJson({ broken, drift, unverified });
  for (const entry of drift) print(driftLine(entry, { breaks: 'BREAKS', widens: 'a scan would widen' }));
  for (const { tool, procedure, note } of unusable) print(`${procedure}: cannot be a tool. ${note} [BREAKS ${tool}]`);
  for (const { tool, procedure, shape } of unverified)
    print(`${procedure}: its shape is ${shape}, so a scan cannot see a hidden column renamed [unverified: ${tool}]`);
  if (unverified.length > 0)
    print(
      `${count(unverified.length, 'enabled tool')} unverified. With "otherColumns: hidden", a new name cannot leave.`,
    );
  if (broken.length > 0)
    print(
      `${count(broken.length, 'enabled tool')} broken. Mend the database, or run "procgate scan" and review the lock.`,
    );
  else
    print(
      drift.length > 0
        ? `${count(drift.length, 'difference')} from the lock, and no enabled tool is broken.`
        : 'The config is valid, and the database matches the lock.',
    );
}
