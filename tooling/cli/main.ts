#!/usr/bin/env node
import { createRequire } from 'node:module';
import { Command } from 'commander';
import type { Project } from '../project/project.ts';
import type { CallOptions } from './call.ts';
import type { DesignerOptions } from './designer.ts';
import type { DoctorOptions } from './doctor.ts';
import { run } from './run.ts';
import type { ServeOptions } from './serve.ts';
import type { StdioOptions } from './stdio.ts';

// Each command loads its own code, so that --help waits for no driver.

const { version } = createRequire(import.meta.url)('../../../package.json') as { version: string };

const program = new Command('procgate')
  .description('Stored procedures as MCP tools, for SQL Server and PostgreSQL.')
  .version(version)
  .option('-C, --project <folder>', 'the project to work in', '.')
  .configureHelp({ showGlobalOptions: true })
  // A mistyped option may carry a URL or a token.
  .configureOutput({ outputError: (text, write) => write(text.replace(/(unknown option '[^=']*)=.*'/, "$1'")) })
  .addHelpText(
    'after',
    '\nPROCGATE_DATABASE_URL, also read from .env, names the database. Without it, the project runs on\nembedded PostgreSQL, stored under .procgate/.',
  );

function folder(): string {
  return program.opts<{ project: string }>().project;
}

async function project(): Promise<Project> {
  const { Project } = await import('../project/project.ts');
  return new Project(folder());
}

interface Options {
  json?: boolean;
}

const JSON_OPTION = ['--json', 'print the outcome as JSON'] as const;
const CLAIM_OPTION = [
  '--claim <name=value>',
  'act as a caller with this claim, and ask for no token; repeat it for more',
  (claim: string, others: string[] = []) => [...others, claim],
] as const;
const PATTERNS = ['<pattern...>', "tool names or Schema.Name; '*' stands for anything"] as const;

program
  .command('init')
  .description('make a project, ready for cdk deploy; overwrites nothing')
  .argument('[url]', 'the database to scan; with none here or in PROCGATE_DATABASE_URL, a small sample is made')
  .action(async (url: string | undefined) => (await import('./init.ts')).init(folder(), url));

program
  .command('migrate')
  .description('apply each file of sql/ once, in name order')
  .option(...JSON_OPTION)
  .action(async (options: Options) => (await import('./migrate.ts')).migrate(await project(), options));

program
  .command('scan')
  .description('read the signatures into procgate.lock.json; runs and enables nothing')
  .option(...JSON_OPTION)
  .action(async (options: Options) => (await import('./scan.ts')).scan(await project(), options));

program
  .command('list')
  .description('show all that could be a tool, and its state')
  .option(...JSON_OPTION)
  .action(async (options: Options) => (await import('./list.ts')).list(await project(), options));

for (const [name, enabled] of [
  ['enable', true],
  ['disable', false],
] as const) {
  program
    .command(name)
    .description(`${name} tools in procgate.yaml`)
    .argument(...PATTERNS)
    .option(...JSON_OPTION)
    .action(async (patterns: string[], options: Options) =>
      (await import('./switch.ts')).setEnabled(await project(), patterns, { ...options, enabled }),
    );
}

program
  .command('call')
  .description('call one tool and print its result; exits 1 if that is an error')
  .argument('<tool>', 'the name of an enabled tool')
  .argument('[arguments]', 'a JSON object, or - to read it from standard input', '{}')
  .option('--json', 'print the whole MCP result')
  .option(...CLAIM_OPTION)
  .option('--yes', 'approve the call, for a tool with confirm: true')
  .option('--record-shape', "keep the result's columns in the lock, as the tool's output schema")
  .action(async (tool: string, args: string, options: CallOptions) =>
    (await import('./call.ts')).call(await project(), tool, args, options),
  );

program
  .command('check')
  .description('compare the database with the lock; exits 1 on a bad config, or on drift that breaks an enabled tool')
  .option(...JSON_OPTION)
  .action(async (options: Options) => (await import('./check.ts')).check(await project(), options));

program
  .command('grants')
  .description('print the least SQL grants that the enabled tools need')
  .option('--role <name>', 'the role to grant them to', 'procgate')
  .option(...JSON_OPTION)
  .action(async (options: Options & { role: string }) =>
    (await import('./grants.ts')).grants(await project(), options),
  );

program
  .command('serve')
  .description('serve the enabled tools at http://127.0.0.1:PORT/mcp; reloads on change')
  .option('-p, --port <number>', 'default: PORT, or else 8787; 0 takes a free one')
  .option('--host <address>', 'default: 127.0.0.1; any but loopback needs auth')
  .option(...CLAIM_OPTION)
  .action(async (options: ServeOptions) => (await import('./serve.ts')).serve(await project(), options));

program
  .command('stdio')
  .description('serve the enabled tools on standard input and output, for a client that starts a local process')
  .option(...CLAIM_OPTION)
  .action(async (options: StdioOptions) => (await import('./stdio.ts')).stdio(await project(), options));

program
  .command('designer')
  .description('enable, describe and try tools in a browser')
  .option('-p, --port <number>', '0 takes a free one', '0')
  .option('--no-open', 'print the link, and open no browser')
  .action(async (options: DesignerOptions) => (await import('./designer.ts')).designer(await project(), options));

program
  .command('synth')
  .description("the CDK app for the project's tenants: cdk runs this, when cdk.json names it")
  .action(async () => (await import('./synth.ts')).synth(await project()));

program
  .command('doctor')
  .description('check a deployed endpoint from outside, as a client meets it; exits 1 if a check fails')
  .argument('<url>', 'the endpoint')
  .option('--token <token>', 'an access token, to compare the tools with the registry; default: PROCGATE_TOKEN')
  .option('--tenant <name>', 'compare with the tools of this tenant')
  .option(...JSON_OPTION)
  .action(async (url: string, options: DoctorOptions) =>
    (await import('./doctor.ts')).doctor(await project(), url, options),
  );

await run(() => program.parseAsync());
