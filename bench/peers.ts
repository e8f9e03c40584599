import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import path from 'node:path';
import { stringify } from 'yaml';
import { times } from './data.ts';
import { loginOf, type Database } from './database.ts';
import { scratchFolder } from './scratch.ts';
import { HOST, type Product } from './server.ts';
import { DESCRIPTIONS, toolName, type Row } from './work.ts';

export const VERSIONS = { toolbox: '1.12.0', dbhub: '2.1.0' };

const CACHE = path.join(process.env['XDG_CACHE_HOME'] ?? path.join(homedir(), '.cache'), 'procgate-bench');
const PARAMETERS = [
  { name: 'count', type: 'integer', description: DESCRIPTIONS.count },
  { name: 'town', type: 'string', description: DESCRIPTIONS.town },
];
const INEXACT = /^(?:total|placed_at)/;

/** Installs a package in the user's cache, once, with the npm and the Node that are on `PATH` after `node`'s folder. */
function installed(node: string, name: string, version: string): string {
  const folder = path.join(CACHE, `${path.basename(name)}-${version}`);
  if (!existsSync(path.join(folder, 'package-lock.json'))) {
    mkdirSync(folder, { recursive: true });
    writeFileSync(path.join(folder, 'package.json'), JSON.stringify({ dependencies: { [name]: version } }));
    execFileSync('npm', ['install', '--prefix', folder, '--ignore-scripts', '--no-audit', '--no-fund'], {
      env: { ...process.env, PATH: path.dirname(node) + path.delimiter + process.env['PATH'] },
      stdio: ['ignore', 'ignore', 'inherit'],
    });
  }
  return path.join(folder, 'node_modules');
}

/** The SQL that runs a procedure, given how the product writes its placeholders in T-SQL. */
function statement({ engine }: Database, procedure: string, placeholders: string[]): string {
  return engine === 'sqlserver'
    ? `EXEC dbo.${procedure} ${placeholders.join(', ')}`
    : `SELECT * FROM ${procedure}(${placeholders.map((_, index) => `$${index + 1}`).join(', ')})`;
}

/** It has no rule for `_RawJSON`, and sends the text as it is. */
function withParsedJson({ orders_RawJSON: text, ...row }: Row): Row {
  return typeof text === 'string' ? { orders: JSON.parse(text) as unknown } : row;
}

/** `others` are procedures that take only a count. */
export function toolbox(node: string, database: Database, tools: number, others: string[] = []): Product {
  const modules = installed(node, '@toolbox-sdk/server', VERSIONS.toolbox);
  const program = path.join(modules, `@toolbox-sdk/server-linux-${process.arch}/bin/toolbox`);
  const { engine, url } = database;
  const { username: user, password } = loginOf(database);
  const kind = engine === 'sqlserver' ? 'mssql' : 'postgres';
  const plain = engine === 'sqlserver' ? { encrypt: 'disable' } : { queryParams: { sslmode: 'disable' } };
  const source = { host: url.hostname, port: url.port, database: url.pathname.slice(1), user, password, ...plain };
  const tool = (name: string, procedure: string, parameters: typeof PARAMETERS): object => ({
    kind: 'tool',
    name,
    type: `${kind}-sql`,
    source: 'bench',
    description: DESCRIPTIONS.tool,
    parameters,
    statement: statement(
      database,
      procedure,
      parameters.map((parameter) => `@${parameter.name}`),
    ),
  });
  const documents = [
    { kind: 'source', name: 'bench', type: kind, ...source },
    ...times(tools, (index) => tool(toolName(index), 'first_orders', PARAMETERS)),
    ...others.map((name) => tool(name, name, PARAMETERS.slice(0, 1))),
  ];
  return {
    name: 'Toolbox',
    command: (port) => [
      program,
      '--config',
      'tools.yaml',
      '--address',
      HOST,
      '--port',
      port,
      '--disable-version-check',
    ],
    cwd: scratchFolder({ 'tools.yaml': documents.map((document) => stringify(document)).join('---\n') }),
    rowsOf: ({ content }) => content.map(({ text }) => withParsedJson(JSON.parse(text) as Row)),
    inexact: INEXACT,
  };
}

function tomlTable(name: string, members: object): string {
  return [`[[${name}]]`, ...Object.entries(members).map(([key, value]) => `${key} = ${JSON.stringify(value)}`)].join(
    '\n',
  );
}

export function dbhub(node: string, database: Database, tools: number): Product {
  const program = path.join(installed(node, '@bytebase/dbhub', VERSIONS.dbhub), '@bytebase/dbhub/dist/index.js');
  const dsn = database.url.href.replace(/^\w+(.*)\?.*/, `${database.engine}$1?sslmode=disable`);
  const sql = statement(database, 'first_orders', ['@p1', '@p2']);
  const tables = times(tools, (index) => [
    tomlTable('tools', { name: toolName(index), source: 'bench', description: DESCRIPTIONS.tool, statement: sql }),
    ...PARAMETERS.map((parameter) => tomlTable('tools.parameters', parameter)),
  ]);
  return {
    name: 'DBHub',
    command: (port) => [node, program, '--config', 'dbhub.toml', '--transport', 'http', '--host', HOST, '--port', port],
    cwd: scratchFolder({ 'dbhub.toml': [tomlTable('sources', { id: 'bench', dsn }), ...tables.flat()].join('\n') }),
    rowsOf: ({ content }) =>
      (JSON.parse(content[0]!.text) as { data: { statements: { rows: Row[] }[] } }).data.statements[0]!.rows,
    inexact: INEXACT,
  };
}
