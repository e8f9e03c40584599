import { CONFIG_FILE, type ConfigFile } from '../../shared/project/config-file.ts';
import { writeText } from '../../shared/project/files.ts';
import { LOCK_FILE } from '../../shared/project/project-files.ts';
import { DECLARATIONS_FILE, declarationsOf } from '../../shared/project/providers/declarations.ts';
import { findHiddenRenames } from '../../shared/registry/drift/index.ts';
import { ProcgateError } from '../../shared/registry/errors.ts';
import type { Lock } from '../../shared/registry/lock.ts';
import type { Project } from './project.ts';
import { withMethods } from './scanning.ts';

/** Makes a scan of the database the project's lock, with the providers' methods as they are now. */
export function adoptScan(
  project: Project,
  ofDatabase: Lock,
  { file, previous }: { file: ConfigFile | undefined; previous: Lock | undefined },
): Lock {
  // Written first, since a provider that does not compile is mended against these.
  if (file?.config.providers.length) writeText(project.path(DECLARATIONS_FILE), declarationsOf(ofDatabase));
  const lock = file ? withMethods(project, file, ofDatabase) : ofDatabase;
  const renames = file && previous ? findHiddenRenames(file.config, previous, lock) : [];
  if (renames.length > 0) {
    throw new ProcgateError(
      `${renames.join('\n')}\n${LOCK_FILE} was not written. In ${CONFIG_FILE}, hide the new name, or remove the old one if the new column may be shown. Then scan again.`,
    );
  }
  project.writeLock(lock);
  return lock;
}
