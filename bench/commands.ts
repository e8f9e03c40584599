import { cpus } from 'node:os';
import { Command } from 'commander';
import mssql from 'mssql';
import pg from 'pg';
import { postgresSettings } from '../shared/sources/postgres/settings.ts';
import { sqlServerSettings } from '../shared/sources/sqlserver/settings.ts';
import { engineOf } from '../shared/sources/url.ts';
import { fill, timeProject, timeShop, type Database, type Times } from './commands/steps.ts';
import { printTable } from './report.ts';
import { scratchFolder } from './scratch.ts';

const PROJECTS = [
  { label: '20 procedures, a provider', procedures: 20, all: true, provider: true },
  { label: '5,000, with 6 tools', procedures: 5000, all: false, provider: false },
  { label: '5,000, all tools, a provider', procedures: 5000, all: true, provider: true },
];

const program = new Command()
  .description("Times procgate's commands, each in a new process, and prints Markdown tables.")
  .argument('[url...]', 'mssql:// or postgres:// URLs of logins that may create and drop a database')
  .option('--rounds <number>', 'the fastest counts', '3')
  .parse();
const rounds = Number(program.opts<{ rounds: string }>().rounds);

async function administer(url: string, sql: string): Promise<void> {
  if (engineOf(url) === 'postgres') {
    const pool = new pg.Pool(postgresSettings(url));
    await pool.query(sql).finally(() => pool.end());
  } else {
    const pool = await new mssql.ConnectionPool({ ...sqlServerSettings(url), requestTimeout: 0 }).connect();
    await pool.batch(sql).finally(() => pool.close());
  }
}

async function withDatabase(server: string, procedures: number, work: (of: Database) => Promise<void>): Promise<void> {
  const name = `procgate_bench_${process.pid}_${procedures}`;
  const url = Object.assign(new URL(server), { pathname: `/${name}` }).href;
  const database = { engine: engineOf(server), url, procedures };
  await administer(server, `CREATE DATABASE ${name}`);
  try {
    await fill(scratchFolder(), database);
    await work(database);
  } finally {
    await administer(server, `DROP DATABASE ${name}`);
  }
}

async function fastest(measure: (folder: string) => Promise<Times>): Promise<Times> {
  const best: Times = {};
  for (let round = 0; round < rounds; round++) {
    for (const [step, time] of Object.entries(await measure(scratchFolder())))
      if (time.wall < (best[step]?.wall ?? Infinity)) best[step] = time;
  }
  return best;
}

function printTimes(title: string, columns: Map<string, Times>): void {
  const steps = Object.keys([...columns.values()].at(-1)!);
  const cells = (step: string): string[] =>
    [...columns.values()].map(({ [step]: time }) => (time ? `${time.wall.toFixed(2)} (${time.cpu.toFixed(2)})` : ''));
  printTable(
    title,
    ['step', ...columns.keys()],
    steps.map((step) => [step, ...cells(step)]),
  );
}

console.log(
  `Seconds of waiting (and of the process's CPU), fastest of ${rounds}. Node ${process.version}, ${cpus().length} × ${cpus()[0]?.model}.`,
);
for (const server of program.args) {
  const columns = new Map<string, Times>();
  for (const procedures of new Set(PROJECTS.map((project) => project.procedures))) {
    await withDatabase(server, procedures, async (database) => {
      for (const project of PROJECTS.filter((candidate) => candidate.procedures === procedures))
        columns.set(project.label, await fastest((folder) => timeProject(folder, database, project)));
    });
  }
  printTimes(engineOf(server) === 'postgres' ? 'PostgreSQL' : 'T-SQL', columns);
}
printTimes('embedded database', new Map([['the shop', await fastest(timeShop)]]));
