import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { Readable } from 'node:stream';
import { Client as Client2 } from '@modelcontextprotocol/client';
import { StdioClientTransport as Transport2 } from '@modelcontextprotocol/client/stdio';
import { Client as Client1 } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport as Transport1 } from '@modelcontextprotocol/sdk/client/stdio.js';
import fc from 'fast-check';
import { linesOf } from '../tooling/stdio/lines.ts';
import { callBody, enveloped, LIST } from './support/client.ts';
import { embedded, livePostgres } from './support/databases.ts';
import { eventually, inRepository, scratchProjects, TestProject } from './support/project.ts';

const CLI = inRepository('dist/tooling/cli/main.js');
const INFO = { name: 'test', version: '1' };

const FILES = {
  'sql/001.sql': `CREATE FUNCTION echo(n bigint) RETURNS bigint LANGUAGE sql AS 'SELECT n';
    CREATE FUNCTION spread() RETURNS json LANGUAGE sql AS $$ SELECT E'{"a":\\n1}'::json $$;`,
  'providers/p.ts': `import { existsSync, writeFileSync } from 'node:fs';
    import { setTimeout } from 'node:timers/promises';
    import type { DataProvider } from 'procgate/provider';
    console.log('noise at load');
    setInterval(() => {}, 1000);
    export class P implements DataProvider {
      async wait(file: string): Promise<void> {
        console.log('noise in a call');
        process.stdout.write('raw noise\\n');
        while (!existsSync(file)) await setTimeout(10);
        await setTimeout(100);
        writeFileSync(file, 'finished');
      }
    }`,
  'procgate.yaml': `version: 1
name: local
auth: { issuer: "http://127.0.0.1:1", audience: local }
providers: [providers/p.ts]
tools:
  echo: { procedure: public.echo, enabled: true, effect: read }
  spread: { procedure: public.spread, enabled: true, output: json }
  mine: { procedure: public.echo, enabled: true, scopes: [own], parameters: { n: { claim: id } } }
  asked: { procedure: public.echo, enabled: true, confirm: true }
  wait: { method: P.wait, enabled: false }
`,
};

let project, database;
beforeAll(async () => {
  database = await (livePostgres || embedded).open();
  project = new TestProject({ url: database.url, files: FILES });
  await project.ok('migrate');
  await project.ok('scan');
});
afterAll(() => project.remove().finally(database.close));
const scratch = scratchProjects();

// A start compiles an enabled provider, which takes seconds, so only the tests that need it turn it on.
beforeEach(() => project.write('procgate.yaml', FILES['procgate.yaml']));
const enableProvider = () => project.write('procgate.yaml', FILES['procgate.yaml'].replace('false', 'true'));

/** As a desktop client starts it: from some other folder. */
const launch = ({ folder, env }, ...args) => ({
  command: process.execPath,
  args: [CLI, 'stdio', '-C', folder, ...args],
  env,
  cwd: '/',
  stderr: 'ignore',
});

function started(from = project) {
  const { command, args, env, cwd } = launch(from);
  const child = spawn(command, args, { env, cwd });
  const closed = once(child, 'close');
  from.servers.push(() => (child.kill('SIGKILL'), closed));
  const seen = { stdout: '', stderr: '' };
  for (const name of Object.keys(seen)) child[name].on('data', (text) => (seen[name] += text));
  const replies = () =>
    seen.stdout
      .split('\n')
      .slice(0, -1)
      .map((line) => JSON.parse(line));
  const reply = (id) => eventually(() => replies().find((message) => message.id === id), `reply ${id}`);
  return { child, closed, seen, replies, reply, send: (line) => child.stdin.write(`${line}\n`) };
}

const call = (id, name, args) => callBody(name, args).replace('"id":1', `"id":${id}`);

test.each([
  ['1.x', () => new Client1(INFO), Transport1],
  ['2.x', () => new Client2(INFO), Transport2],
])('the official %s client lists and calls, with no token', async (_, make, Transport) => {
  const client = make();
  await client.connect(new Transport(launch(project)));
  try {
    expect((await client.listTools()).tools.map(({ name }) => name).toSorted()).toEqual(['asked', 'echo', 'spread']);
    const results = await Promise.all([1, 2, 3].map((n) => client.callTool({ name: 'echo', arguments: { n } })));
    expect(results.map((result) => result.structuredContent.rows[0].echo)).toEqual([1, 2, 3]);
    expect(await client.callTool({ name: 'asked', arguments: { n: 1 } })).toMatchObject({ isError: true });
    await expect(client.callTool({ name: 'mine' })).rejects.toThrow(/Unknown tool/);
  } finally {
    await client.close();
  }
});

test('on 2026-07-28, a client acts with --claim and has a person approve', async () => {
  const client = new Client2(INFO, {
    capabilities: { elicitation: {} },
    versionNegotiation: { mode: { pin: '2026-07-28' } },
  });
  client.setRequestHandler('elicitation/create', () => ({ action: 'accept', content: {} }));
  await client.connect(new Transport2(launch(project, '--claim', 'scope=own', '--claim', 'id=17')));
  try {
    expect((await client.listTools()).tools).toHaveLength(4);
    expect((await client.callTool({ name: 'mine' })).structuredContent.rows).toEqual([{ echo: 17 }]);
    expect((await client.callTool({ name: 'asked', arguments: { n: 2 } })).structuredContent.rows).toEqual([
      { echo: 2 },
    ]);
    await expect(client.callTool({ name: 'é\n' })).rejects.toThrow(/Unknown tool/);
  } finally {
    await client.close();
  }
});

test('calls overtake each other, end after the input does, and leave only protocol on standard output', async () => {
  enableProvider();
  fs.mkdirSync(project.path('.procgate/calls'), { recursive: true });
  const { send, reply, replies, child, closed, seen } = started();
  const gate = project.path('gate');
  send(call(1, 'wait', { file: gate }));
  send(call(2, 'wait', { file: `${gate}2` }));
  send('{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":2}}');
  child.stdin.end(call(3, 'echo', { n: 5 }));
  await reply(3);
  for (const name of ['gate', 'gate2']) project.write(name, '');
  expect(await closed).toEqual([0, null]);
  expect(replies().map(({ id }) => id)).toEqual([3, 1]);
  expect(project.read('gate2')).toBe('finished');
  expect(seen.stderr).toMatch(/noise at load[^]*noise in a call\nraw noise/);
  expect(JSON.parse(project.read(`.procgate/calls/${child.pid}-stdio.json`))).toHaveLength(3);
});

test.each([
  ['a signal', (child) => child.kill()],
  [
    'a client that has gone',
    (child) => (child.stdout.destroy(), child.stderr.destroy(), child.stdin.write(`${LIST}\n`)),
  ],
])('%s cuts no call short', async (name, end) => {
  enableProvider();
  const { send, child, closed, seen } = started();
  send(call(2, 'wait', { file: project.path(name) }));
  await eventually(() => seen.stderr.includes('raw noise'));
  end(child);
  project.write(name, '');
  expect(await closed).toEqual([0, null]);
  expect(project.read(name)).toBe('finished');
});

test('a bad line gets its error, and the next is served exactly, also after a reload', async () => {
  const { send, reply, replies, seen } = started();
  for (const line of ['', '\r', '{"jsonrpc":', '7', `"${'x'.repeat(4 * 1024 * 1024)}"`]) send(line);
  send('{"jsonrpc":"2.0","method":"notifications/initialized"}');
  send(enveloped('tools/list')[0].replace('2026-07-28', '2099-01-01'));
  send(`${call(2, 'echo', '{"n":9007199254740993}')}\r`);
  send(call(3, 'spread'));
  expect((await reply(1)).error.data.supported).toEqual(['2026-07-28']);
  expect((await reply(2)).result.structuredContent.rows).toEqual([{ echo: '9007199254740993' }]);
  expect((await reply(3)).result.structuredContent).toEqual({ a: 1 });
  const errors = replies().flatMap(({ id, error }) => (id === null ? [error] : []));
  expect(errors.map(({ code }) => code).toSorted((a, b) => a - b)).toEqual([-32700, -32600, -32000]);
  expect(errors.at(-1).message).toMatch(/larger than the limit/);
  project.write('procgate.yaml', FILES['procgate.yaml'].replace('  spread:', '  renamed:'));
  await eventually(() => seen.stderr.includes('Reloaded: 3 tools (--claim can open 1 more)'));
  send(call(4, 'renamed'));
  expect((await reply(4)).result.structuredContent).toEqual({ a: 1 });
});

test('a database that cannot be reached is reported, and the tools are still listed', async () => {
  const { send, reply, seen } = started(
    scratch({ from: 'examples/shop/postgres', url: 'postgres://u:p@127.0.0.1:1/d' }),
  );
  send(LIST);
  send(call(2, 'search_products'));
  expect((await reply(1)).result.tools).not.toHaveLength(0);
  expect((await reply(2)).result.isError).toBe(true);
  expect(seen.stderr).toMatch(/127\.0\.0\.1:1[^]*Each call tries again/);
});

test('lines are the same however their bytes arrive', async () => {
  const texts = fc.array(fc.string({ unit: fc.constantFrom('a', 'é', '\n') }));
  await fc.assert(
    fc.asyncProperty(texts, async (chunks) => {
      const lines = [];
      for await (const line of linesOf(Readable.from(chunks.map((chunk) => Buffer.from(chunk))), 5))
        lines.push(line?.toString());
      const expected =
        chunks
          .join('')
          .match(/.*\n|.+/g)
          ?.map((line) => line.replace('\n', '')) ?? [];
      expect(lines).toEqual(expected.map((line) => (Buffer.byteLength(line) > 5 ? undefined : line)));
    }),
    { seed: 1 },
  );
});
