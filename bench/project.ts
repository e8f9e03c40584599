import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { stringify } from 'yaml';
import type { Registry } from '../shared/registry/tool.ts';
import { ORDER_ROWS, script, times } from './data.ts';
import type { Database } from './database.ts';
import { scratchFolder } from './scratch.ts';
import { DESCRIPTIONS, toolName, TOOLS } from './work.ts';

export const CLI = fileURLToPath(new URL('../tooling/cli/main.js', import.meta.url));
export const AUTH = { issuer: 'https://login.example.com', audience: 'https://mcp.example.com/mcp' };

/** The only settings that differ from the defaults. */
const LIMITS = { maxRows: ORDER_ROWS, maxBytes: 5_000_000, callsPerMinute: 100_000_000 };

const provider = (schema: string): string => `import type { CallContext, DataProvider, Int4 } from 'procgate/provider';
export class Orders implements DataProvider {
  async brief(count: Int4, context: CallContext): Promise<{ rows: { id: Int4; product: string }[] }> {
    const { rows } = await context.call('${schema}.first_orders', { count, town: 'Gothenburg' });
    return { rows: rows.map((row) => ({ id: row.id as number, product: row.product as string })) };
  }
}`;

function schemaOf({ engine }: Database): string {
  return engine === 'sqlserver' ? 'dbo' : 'public';
}

function tool(database: Database, procedure: string, more?: object): object {
  return { procedure: `${schemaOf(database)}.${procedure}`, enabled: true, effect: 'read', ...more };
}

function orderTools(database: Database, count: number): Record<string, object> {
  const described = (): object => ({
    description: DESCRIPTIONS.tool,
    parameters: { count: { description: DESCRIPTIONS.count }, town: { description: DESCRIPTIONS.town } },
  });
  return Object.fromEntries(times(count, (index) => [toolName(index), tool(database, 'first_orders', described())]));
}

function run(command: string, folder: string, database: Database): void {
  const env = { PROCGATE_DATABASE_URL: database.url.href, CDK_OUTDIR: path.join(folder, 'cdk.out') };
  execFileSync(process.execPath, [CLI, command], { cwd: folder, env, stdio: 'pipe' });
}

function scannedProject(database: Database, config: object): string {
  const folder = scratchFolder({
    'procgate.yaml': stringify({ version: 1, name: 'bench', limits: LIMITS, ...config }),
    'sql/bench.sql': script(database.engine),
    'orders.ts': provider(schemaOf(database)),
  });
  for (const command of ['migrate', 'scan']) run(command, folder, database);
  return folder;
}

/** A project with this many tools, all on one procedure. */
export function makeProject(database: Database, tools: number): string {
  return scannedProject(database, { tools: orderTools(database, tools) });
}

/** The function's folders, as synthesis makes them. `mixed` has the other procedures and a provider too. */
export type Assets = Record<'one' | 'many' | 'mixed', string>;

export function synthesize(database: Database): Assets {
  const orders = orderTools(database, TOOLS);
  const others = ['wide_orders', 'articles', 'order_file', 'count_lines'].map((name) => [name, tool(database, name)]);
  const tools = {
    ...orders,
    ...(Object.fromEntries(others) as object),
    own_orders: tool(database, 'own_orders', { scopes: ['orders.read'], parameters: { town: { claim: 'town' } } }),
    brief: { method: 'Orders.brief', enabled: true, effect: 'read' },
  };
  const tenant = (name: string, served: string[]): object => ({
    database: { shared: 'main' },
    auth: { audience: name },
    tools: served,
  });
  const served = { one: [toolName(0)], many: Object.keys(orders), mixed: Object.keys(tools) };
  const folder = scannedProject(database, {
    tools,
    providers: ['orders.ts'],
    auth: AUTH,
    deploy: { instances: { main: {} } },
    tenants: Object.fromEntries(Object.entries(served).map(([name, names]) => [name, tenant(name, names)])),
  });
  run('synth', folder, database);
  const assets = readdirSync(path.join(folder, 'cdk.out')).map((name) => path.join(folder, 'cdk.out', name));
  const serving = (names: string[]): string =>
    assets.find((asset) => {
      const file = path.join(asset, 'registry.json');
      return existsSync(file) && (JSON.parse(readFileSync(file, 'utf8')) as Registry).tools.length === names.length;
    })!;
  return { one: serving(served.one), many: serving(served.many), mixed: serving(served.mixed) };
}
