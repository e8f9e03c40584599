import { fileURLToPath } from 'node:url';
import { CONFIG_FILE } from '../../shared/project/config-file.ts';
import { readText } from '../../shared/project/files.ts';
import { installedIn } from '../project/packages.ts';
import type { Project } from '../project/project.ts';
import { CDK_APP } from './scaffold.ts';

const MANUAL = fileURLToPath(new URL('../../../docs', import.meta.url));

/** A command, and what it is for. */
export type Step = [string, string];

/** How the project came by its lock, if it did in this run. */
export type Start = 'starter' | 'scanned' | 'unscanned';

function firstSteps(project: Project, start: Start): Step[] {
  if (start === 'starter')
    return [
      ['call list_notes', 'try a tool'],
      ['list', 'see all that could be a tool'],
    ];
  const migrate: Step[] = project.hasMigrations ? [['migrate', 'apply sql/']] : [];
  return [
    ...(start === 'unscanned' ? [...migrate, ['scan', 'read the signatures'] as Step] : []),
    ['list', 'see all that could be a tool'],
    ['enable TOOL', `turn one on, then describe it in ${CONFIG_FILE}`],
  ];
}

export function nextSteps(project: Project, start: Start): Step[] {
  const procgate = installedIn(project.folder, 'procgate') ? 'npx procgate' : 'procgate';
  const steps: Step[] = [
    ...firstSteps(project, start),
    ['designer', 'or enable, describe and try tools in a browser'],
    ['serve', 'serve the tools to an MCP client'],
    ['grants', 'print the least rights for the login that serves them'],
  ];
  const cdk: Step[] = installedIn(project.folder, 'aws-cdk') ? [] : [['npm install -D aws-cdk', "get the CDK's CLI"]];
  return [
    ...steps.map(([command, purpose]): Step => [`${procgate} ${command}`, purpose]),
    ...cdk,
    ['npx cdk synth', 'build the stacks, with no AWS account'],
    ['npx cdk deploy --all', 'deploy them, after "npx cdk bootstrap"'],
  ];
}

/** What stands between the files that were kept, or the database, and a deploy. */
export function deployRemarks(project: Project): string[] {
  const tenants = Object.values(project.readConfig().config.tenants);
  const remarks = [
    tenants.length === 0 && `To deploy, add "tenants: { main: {} }" to ${CONFIG_FILE}.`,
    !installedIn(project.folder, 'procgate') &&
      'cdk will run the procgate that is installed globally. To pin one for this project, npm install it here too.',
    !readText(project.path('cdk.json'))?.includes('procgate') &&
      `cdk.json names another app. Set its "app" to "${CDK_APP}", or use procgate/cdk in that app.`,
    !project.hasMigrations &&
      tenants.some(({ database }) => !database.existing) &&
      `To deploy tools on your database, fill in the tenant's "database: { existing: ... }" in ${CONFIG_FILE}. A new database needs its scripts in sql/.`,
  ];
  return [...remarks.filter((remark) => remark !== false), `The manual is in ${MANUAL}`];
}
