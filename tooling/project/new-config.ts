import path from 'node:path';
import { stringify } from 'yaml';
import { ConfigFile } from '../../shared/project/config-file.ts';
import { CONFIG_VERSION } from '../../shared/registry/config.ts';
import { snakeCase } from '../../shared/registry/names.ts';
import { schemaLine } from '../schema/editors.ts';
import type { Project } from './project.ts';

/** The folder's name, as near as a deploy allows. */
function nameOf({ folder }: Project): string {
  const words = snakeCase(path.basename(folder)).replaceAll('_', '-');
  return words
    .replace(/^(?=\d)/, 'tools-')
    .slice(0, 24)
    .replace(/-$/, '');
}

/** `rest` is the YAML that follows the name. */
export function newConfig(project: Project, rest = 'tools: {}\n'): ConfigFile {
  return new ConfigFile(
    `${schemaLine(project)}\n${stringify({ version: CONFIG_VERSION, name: nameOf(project) })}${rest}`,
  );
}
