import type { ConfigFile } from '../../shared/project/config-file.ts';
import { scanProviders } from '../../shared/project/providers/index.ts';
import { keepRecordedShapes } from '../../shared/registry/drift/index.ts';
import { LOCK_VERSION, parseLock, type Lock, type Procedure } from '../../shared/registry/lock.ts';
import { qualifiedName } from '../../shared/registry/qualified-name.ts';
import type { Project } from './project.ts';

/** By code unit, since the order of a locale differs between machines. */
function byName(a: Procedure, b: Procedure): number {
  const [left, right] = [qualifiedName(a), qualifiedName(b)];
  return Number(left > right) - Number(left < right);
}

/** The lock as the database would have it now. Nothing is written. */
export function scanDatabase(
  project: Project,
  previous: Lock | undefined,
  progress: (step: string) => void,
): Promise<Lock> {
  if (previous) project.requireEngine(previous.engine);
  return project.withSource(async (source) => {
    const procedures = keepRecordedShapes(await source.scan(progress), previous);
    return parseLock({ version: LOCK_VERSION, engine: source.engine, procedures: procedures.toSorted(byName) });
  }, progress);
}

/** The same lock with the providers' methods as they are now, checked against its procedures. */
export function withMethods(project: Project, file: ConfigFile, lock: Lock): Lock {
  const { methods } = scanProviders(project, file, lock);
  return { ...lock, methods: methods.length > 0 ? methods.toSorted(byName) : undefined };
}

/**
 * A scan of the database, with the providers as they are now. They are checked against the lock's procedures and not
 * the scan's, so that drift is reported as drift, and not as a type error.
 */
export function forComparison(project: Project, file: ConfigFile, lock: Lock, ofDatabase: Lock): Lock {
  return { ...ofDatabase, methods: withMethods(project, file, lock).methods };
}
