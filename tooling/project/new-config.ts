import path from 'node:path';
import { ConfigFile } from '../../shared/project/config-file.ts';
import { CONFIG_VERSION } from '../../shared/registry/config.ts';
import type { Project } from './project.ts';

export function createConfig(project: Project): ConfigFile {
  const name = path.basename(project.folder).replace(/[^\w-]+/g, '-') || 'procgate';
  const file = new ConfigFile(
    `version: ${CONFIG_VERSION}\nname: ${/^[a-z]/i.test(name) && !/^(?:true|false|null)$/i.test(name) ? name : `"${name}"`}\ntools: {}\n`,
  );
  project.writeConfig(file);
  return file;
}
