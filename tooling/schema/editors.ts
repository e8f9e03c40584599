import { readFileSync } from 'node:fs';
import path from 'node:path';
import { writeText } from '../../shared/project/files.ts';
import { installedIn } from '../project/packages.ts';
import type { Project } from '../project/project.ts';

export const SHIPPED_SCHEMA = new URL('../../procgate.schema.json', import.meta.url);

const COPY = '.procgate/procgate.schema.json';

/**
 * The comment that points editors at the schema. It is committed, so its path has to hold on every machine: that of
 * the project's own procgate, or else of a copy.
 */
export function schemaLine(project: Project): string {
  const installed = installedIn(project.folder, 'procgate');
  const file = installed ? path.relative(project.folder, path.join(installed, 'dist/procgate.schema.json')) : COPY;
  return `# yaml-language-server: $schema=${file.replaceAll(path.sep, '/').replace(/^(?!\.\.\/)/, './')}`;
}

/** If the config points at the copy, writes it: a clone has none, and an upgrade leaves an old one. */
export function refreshSchemaCopy(project: Project, configText: string): void {
  if (!configText.includes(COPY)) return;
  project.ensureStateFolder();
  writeText(project.path(COPY), readFileSync(SHIPPED_SCHEMA, 'utf8'));
}
