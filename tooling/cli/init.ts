import { mkdirSync } from 'node:fs';
import path from 'node:path';
import { isLink, readText } from '../../shared/project/files.ts';
import { ProcgateError } from '../../shared/registry/errors.ts';
import { applyPending } from '../../shared/sources/migrate.ts';
import { withUrl } from '../init/env-text.ts';
import { isTracked } from '../init/git.ts';
import { deployRemarks, nextSteps } from '../init/next-steps.ts';
import { isBlank, Scaffold } from '../init/scaffold.ts';
import { ENV_FILE, URL_VARIABLE, urlInEnvFile } from '../project/env-file.ts';
import { Project } from '../project/project.ts';
import { refreshSchemaCopy } from '../schema/editors.ts';
import { print, table, tell } from './output.ts';
import { scan } from './scan.ts';

/** The text that .env needs in order to give `url`, or undefined if that is the one `present` there. */
function envWith(folder: string, url: string, present: string | undefined): string | undefined {
  if (!/[:=]/.test(url))
    throw new ProcgateError('The argument of init is a database URL. To make the project in another folder, use -C.');
  if ((process.env[URL_VARIABLE] || url) !== url)
    throw new ProcgateError(`${URL_VARIABLE} is set to another URL, which every command would use. Unset it first.`);
  if (present === url) return undefined;
  if (present)
    throw new ProcgateError(`${ENV_FILE} has another ${URL_VARIABLE}. Change it there, and run init with no URL.`);
  if (isLink(path.join(folder, ENV_FILE)))
    throw new ProcgateError(
      `${ENV_FILE} is a link, and git might commit the file that it leads to. Put ${URL_VARIABLE} there yourself, and run init with no URL.`,
    );
  if (isTracked(folder, ENV_FILE))
    throw new ProcgateError(`git tracks ${ENV_FILE}, and would commit the password. First run: git rm --cached .env`);
  return withUrl(readText(path.join(folder, ENV_FILE)) ?? '', url);
}

export async function init(folder: string, given: string | undefined): Promise<void> {
  mkdirSync(folder, { recursive: true });
  if (isLink(path.join(folder, '.gitignore')))
    throw new ProcgateError(
      `.gitignore is a link, which git does not follow, so it would commit ${ENV_FILE}. Make it a plain file.`,
    );
  const [url, inFile] = [given?.trim(), urlInEnvFile(path.join(folder, ENV_FILE))];
  const newEnv = url === undefined ? undefined : envWith(folder, url, inFile);
  if (url) process.env[URL_VARIABLE] = url;
  const hasUrl = Boolean(process.env[URL_VARIABLE] || inFile);
  const project = new Project(folder);

  // All that can be refused comes before the first write, so that a second try starts from the same place.
  if (project.hasConfig) project.readConfig();
  const lock = project.hasLock ? project.readLock() : undefined;
  if (lock && hasUrl) project.requireEngine(lock.engine);
  if (hasUrl) await project.withSource((source) => source.connect(), tell);

  const starter = !hasUrl && isBlank(project);
  const scaffold = new Scaffold(project, print);
  scaffold.addIgnores();
  scaffold.addEnv(newEnv);
  scaffold.addConfig({ starter, hasUrl });
  scaffold.addCdk();
  refreshSchemaCopy(project, project.readConfig().text);

  const start = starter ? 'starter' : hasUrl && !lock ? 'scanned' : 'unscanned';
  if (starter) await project.withSource((source) => applyPending(project.readMigrations(), source, tell), tell);
  if (start !== 'unscanned') await scan(project, {}, '');

  print(`\nNext:\n${table(nextSteps(project, start).map((step) => ['', ...step]))}\n`);
  if (hasUrl && !url && !inFile)
    print(`The URL is only in your environment. To keep it with the project, put it in ${ENV_FILE}.`);
  if (isTracked(folder, ENV_FILE)) print(`git tracks ${ENV_FILE}. To keep it out, run: git rm --cached .env`);
  deployRemarks(project).forEach(print);
}
