import { CONFIG_FILE, type ConfigFile } from '../../../shared/project/config-file.ts';
import { readText } from '../../../shared/project/files.ts';
import { ProcgateError } from '../../../shared/registry/errors.ts';
import type { Project } from '../project.ts';

export class EditConflict extends ProcgateError {
  override name = 'EditConflict';
}

/** Writes an edit, unless the file is no longer the one that it was made from. */
export function saveEdit(project: Project, original: ConfigFile, edited: ConfigFile): void {
  if (readText(project.path(CONFIG_FILE)) !== original.text)
    throw new EditConflict(`${CONFIG_FILE} was changed elsewhere just now, so nothing was written. Try again.`);
  project.writeConfig(edited);
}
