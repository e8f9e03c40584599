import { chmodSync, existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { CONFIG_FILE } from '../../shared/project/config-file.ts';
import { isLink, readText, writeText } from '../../shared/project/files.ts';
import { ENV_FILE } from '../project/env-file.ts';
import { newConfig } from '../project/new-config.ts';
import { installedIn } from '../project/packages.ts';
import type { Project } from '../project/project.ts';
import { EMPTY_ENV } from './env-text.ts';
import { missingIgnores } from './git.ts';
import { withLines } from './lines.ts';
import { existingDatabase, NEW_DATABASE } from './tenants-text.ts';

const STARTER = new URL('../../../examples/starter/', import.meta.url);
const STARTER_FILES = ['sql/001-notes.sql', 'providers/notes.ts'];
const OWNER_ONLY = 0o600;

/** With --no, npx runs the procgate that is installed, and never fetches a package of that name. */
export const CDK_APP = 'npx --no -- procgate synth';

export function isBlank(project: Project): boolean {
  return !(project.hasConfig || project.hasLock || project.hasMigrations || existsSync(project.path('providers')));
}

function starterText(name: string): string {
  return readFileSync(new URL(name, STARTER), 'utf8');
}

function json(data: unknown): string {
  return `${JSON.stringify(data, undefined, 2)}\n`;
}

/** Adds what a project lacks, and reports each file. It replaces nothing. */
export class Scaffold {
  readonly #project: Project;
  readonly #report: (line: string) => void;

  constructor(project: Project, report: (line: string) => void) {
    this.#project = project;
    this.#report = report;
  }

  #create(name: string, text: string, mode?: number): void {
    const file = this.#project.path(name);
    if (existsSync(file) || isLink(file)) return this.#report(`kept     ${name}`);
    mkdirSync(path.dirname(file), { recursive: true });
    writeFileSync(file, text, { flag: 'wx', mode });
    this.#report(`created  ${name}`);
  }

  /** `text` begins with all that the file has now. */
  #extend(name: string, text: string, added: string, mode?: number): void {
    const file = this.#project.path(name);
    if (!existsSync(file) || readText(file) === text) return this.#create(name, text, mode);
    if (mode) chmodSync(file, mode);
    writeText(file, text);
    this.#report(`extended ${name} with ${added}`);
  }

  addIgnores(): void {
    const text = readText(this.#project.path('.gitignore')) ?? '';
    const missing = missingIgnores(text);
    this.#extend('.gitignore', missing.length > 0 ? withLines(text, missing) : text, missing.join(' '));
  }

  /** `text` is the file with a URL added. */
  addEnv(text: string | undefined): void {
    if (text === undefined) this.#create(ENV_FILE, EMPTY_ENV, OWNER_ONLY);
    else this.#extend(ENV_FILE, text, 'the URL, and made it private', OWNER_ONLY);
  }

  addConfig({ starter, hasUrl }: { starter: boolean; hasUrl: boolean }): void {
    const tenants = hasUrl ? existingDatabase(this.#project.engine) : NEW_DATABASE;
    const { text } = newConfig(this.#project, tenants + (starter ? starterText('tools.yaml') : 'tools: {}\n'));
    this.#create(CONFIG_FILE, text);
    if (starter) for (const name of STARTER_FILES) this.#create(name, starterText(name));
  }

  addCdk(): void {
    this.#create('cdk.json', json({ app: CDK_APP }));
    // Without one, npm would install into whichever folder above has one.
    if (!installedIn(this.#project.folder, 'procgate'))
      this.#create('package.json', json({ private: true, type: 'module' }));
  }
}
