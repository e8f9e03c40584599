import { appendFileSync, cpSync, mkdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Engine } from '../../shared/registry/lock.ts';
import { timeDesigner } from './designer.ts';
import { migrations } from './schema.ts';
import { Timed, type Time } from './timing.ts';

export type Times = Record<string, Time>;

export interface Database {
  engine: Engine;
  url: string;
  procedures: number;
}

const ROOT = fileURLToPath(new URL('../../..', import.meta.url));
const CLI = path.join(ROOT, 'dist/tooling/cli/main.js');
const FIRST = {
  sqlserver: { tool: 'get_order0', procedure: 'Sales.GetOrder0', argument: 'CustomerId' },
  postgres: { tool: 'get_order_0', procedure: 'sales.get_order_0', argument: 'customer_id' },
};

function write(folder: string, name: string, text: string): void {
  mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
  writeFileSync(path.join(folder, name), text);
}

function start(folder: string, { url }: Database, ...args: string[]): Timed {
  return new Timed(CLI, args, folder, { PROCGATE_DATABASE_URL: url, CDK_OUTDIR: path.join(folder, 'cdk.out') });
}

function providerFor(engine: Engine): string {
  const { procedure, argument } = FIRST[engine];
  return `import type { CallContext, DataProvider, Int4 } from 'procgate/provider';
export class Orders implements DataProvider {
  async countOrders(customer: Int4, context: CallContext): Promise<number> {
    return (await context.call('${procedure}', { ${argument}: customer })).rows.length;
  }
}
`;
}

export async function fill(folder: string, database: Database): Promise<void> {
  for (const [name, script] of Object.entries(migrations(database.engine, database.procedures)))
    write(folder, `sql/${name}`, script);
  await start(folder, database, 'migrate').ends('Applied');
}

async function timeServer(folder: string, database: Database, provider: boolean): Promise<Times> {
  const server = start(folder, database, 'serve', '--port', '0');
  const reload = (file: string, addition: string): Promise<Time> =>
    server.during(() => {
      appendFileSync(path.join(folder, file), addition);
      return server.prints('Reloaded');
    });
  try {
    return {
      '`serve`, to listening': await server.prints('Serving'),
      'reload of the config': await reload('procgate.yaml', '# edited\n'),
      ...(provider && { 'reload of a provider': await reload('providers/orders.ts', '// edited\n') }),
    };
  } finally {
    await server.stop();
  }
}

/** A deploy cannot carry 5,000 tools, so each tenant gets about a fifth of those that are enabled. */
async function timeSynth(folder: string, database: Database, tenants: number): Promise<Time> {
  const config = readFileSync(path.join(folder, 'procgate.yaml'), 'utf8');
  const lines = Array.from(
    { length: tenants },
    (_, index) => `  t${index}: { database: { shared: main }, tools: [get_*, '*t_order*'] }\n`,
  );
  write(folder, 'procgate.yaml', `${config}deploy: { instances: { main: {} } }\ntenants:\n${lines.join('')}`);
  rmSync(path.join(folder, 'cdk.out'), { recursive: true, force: true });
  const time = await start(folder, database, 'synth').ends();
  write(folder, 'procgate.yaml', config);
  return time;
}

/** A new project's commands, in the order in which someone would run them. */
export async function timeProject(
  folder: string,
  database: Database,
  { all, provider }: { all: boolean; provider: boolean },
): Promise<Times> {
  const run = (expected: string, ...args: string[]): Promise<Time> => start(folder, database, ...args).ends(expected);
  const { tool, argument } = FIRST[database.engine];
  write(folder, 'procgate.yaml', `version: 1\nname: bench\nproviders: [${provider ? 'providers/orders.ts' : ''}]\n`);
  if (provider) write(folder, 'providers/orders.ts', providerFor(database.engine));
  // Synthesis refuses a new database with no scripts.
  write(folder, 'sql/000.sql', 'SELECT 1;');
  const few = [tool, '*99*9', ...(provider ? ['count_orders'] : [])];
  const call = provider ? ['count_orders', '{"customer":1}'] : [tool, `{"${argument}":1}`];
  return {
    '`--help`': await run('Usage', '--help'),
    '`scan`': await run(`Wrote ${database.procedures} procedures`, 'scan'),
    '`enable`': await run(`enabled ${tool}`, 'enable', ...(all ? ['*'] : few)),
    '`list`': await run(tool, 'list'),
    '`check`': await run('matches the lock', 'check'),
    '`call`': await run(provider ? '"result": 1' : 'Tea', 'call', ...call),
    ...(await timeServer(folder, database, provider)),
    ...(await timeDesigner(() => start(folder, database, 'designer'))),
    '`synth`, 1 tenant': await timeSynth(folder, database, 1),
    '`synth`, 10 tenants': await timeSynth(folder, database, 10),
  };
}

/** On a copy of the package, so that the checkout's own shop is left as it is. */
export async function timeShop(folder: string): Promise<Times> {
  for (const name of ['dist', 'package.json', 'examples/shop/postgres'])
    cpSync(path.join(ROOT, name), path.join(folder, name), {
      recursive: true,
      filter: (file) => path.basename(file) !== '.procgate',
    });
  symlinkSync(path.join(ROOT, 'node_modules'), path.join(folder, 'node_modules'), 'junction');
  const time = (): Promise<Time> => {
    const shop = new Timed(path.join(folder, 'dist/tooling/cli/shop.js'), [], folder, { PORT: '0' });
    return shop.prints('Serving').finally(() => shop.stop());
  };
  return { '`npm start`, first time': await time(), '`npm start`, second time': await time() };
}
