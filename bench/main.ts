import { cpus } from 'node:os';
import { Argument, Command } from 'commander';
import { benchDatabase } from './database.ts';
import { memory } from './parts/memory.ts';
import { requests } from './parts/requests.ts';
import { scale } from './parts/scale.ts';
import { start, versionOf } from './parts/start.ts';
import { untuned } from './parts/untuned.ts';
import { VERSIONS } from './peers.ts';
import { synthesize, type Assets } from './project.ts';

const PARTS = { requests, start, untuned, scale, memory };
const LEAST_NODE = 22;

type PartName = keyof typeof PARTS;

const { PROCGATE_TEST_MSSQL_URL, PROCGATE_TEST_POSTGRES_URL, PROCGATE_TEST_NODE } = process.env;

const program: Command = new Command('npm run bench --')
  .description('Measures procgate beside MCP Toolbox and DBHub, and prints Markdown. Needs Linux.')
  .addArgument(new Argument('[parts...]', 'the default is all').choices(Object.keys(PARTS)))
  .option(
    '--server <urls...>',
    'where to create its database (default: $PROCGATE_TEST_MSSQL_URL $PROCGATE_TEST_POSTGRES_URL)',
  )
  .option('--node <path>', 'the Node for the servers', PROCGATE_TEST_NODE ?? process.execPath)
  .option('--rounds <count>', 'of each measurement', Number, 5)
  .parse();

const { server, node, rounds } = program.opts<{ server?: string[]; node: string; rounds: number }>();
const servers = server ?? [PROCGATE_TEST_MSSQL_URL, PROCGATE_TEST_POSTGRES_URL].filter((url) => url !== undefined);
const parts = (program.args.length > 0 ? program.args : Object.keys(PARTS)) as PartName[];

if (servers.length === 0) program.error('Name a database server with --server mssql://… or --server postgres://…');
if (!Number.isInteger(rounds) || rounds < 1) program.error('--rounds must be a whole number, from 1 up.');
if (Number.parseInt(versionOf(node)) < LEAST_NODE)
  program.error(`DBHub needs Node ${LEAST_NODE} or later, and Lambda runs Node 24. Give its path with --node.`);

// So that the servers are stopped, and the scratch folders removed.
for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => process.exit(1));

console.log(
  `Node ${versionOf(node)}, Toolbox ${VERSIONS.toolbox} and DBHub ${VERSIONS.dbhub}, on ${cpus().length} cores of ${cpus()[0]!.model}.`,
  `Each figure is the median of ${rounds} rounds, with their range.\n`,
);
for (const url of servers) {
  const database = await benchDatabase(url);
  let assets: Assets | undefined;
  for (const part of parts)
    await PARTS[part]({ database, node, rounds, assets: () => (assets ??= synthesize(database)) });
}
