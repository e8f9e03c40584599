// Run in an installed project, with its procgate on the PATH: official clients call a function and a provider.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';

async function useTools(transport) {
  const client = new Client({ name: 'install', version: '1' });
  await client.connect(transport);
  try {
    await client.listTools();
    const call = async (name, args) => (await client.callTool({ name, arguments: args })).structuredContent;
    assert.deepEqual(await call('twice', { n: 21 }), { rows: [{ twice: 42 }] });
    assert.deepEqual(await call('count_words', {}), { notes: 1, words: 8 });
  } finally {
    await client.close();
  }
}

/** Starts a command that serves, and gives the first URL that it prints to some work. */
async function whileServing(command, work) {
  const child = spawn('procgate', [command, '--port', '0'], { stdio: ['ignore', 'pipe', 'inherit'] });
  const exited = once(child, 'exit');
  try {
    const [printed] = await Promise.race([once(child.stdout, 'data'), exited]);
    await work(new URL(/http:\S+/.exec(printed)[0]));
  } finally {
    child.kill();
  }
  assert.deepEqual(await exited, [0, null]);
}

await whileServing('serve', (url) =>
  Promise.all([
    useTools(new StreamableHTTPClientTransport(url)),
    useTools(new StdioClientTransport({ command: 'procgate', args: ['stdio'] })),
  ]),
);

await whileServing('designer', async ({ origin, search }) => {
  const text = async (path, request) => (await fetch(origin + path + search, request)).text();
  assert.match(await text('/'), /procgate Designer/);
  assert.match(await text('/app.js'), /What the agent sees/);
  assert.match(await text('/api/catalog', { method: 'POST', body: 'null' }), /"tool":"twice"/);
});
