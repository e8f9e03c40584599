import { request } from 'node:http';
import { createHandler } from '../functions/mcp/handler.ts';
import { Project } from '../tooling/project/project.ts';
import { callBody, enveloped, LIST } from './support/client.ts';
import { embedded } from './support/databases.ts';
import { fixture } from './support/fixtures.ts';
import { served } from './support/project.ts';

const t = served(embedded, undefined, fixture('behaviours', 'postgres'));

const message = (method, params, id = 1) => JSON.stringify({ jsonrpc: '2.0', id, method, params });
const errorOf = async (response) => [response.status, (await response.json()).error.code];

function modern(method, params = {}, headers = {}) {
  const [body, standard] = enveloped(method, params);
  return t.post(body, { ...standard, ...headers });
}

test.each(['2024-11-05', '2025-03-26', '2025-06-18', '2025-11-25'])(
  '%s initializes, lists and calls, with no session',
  async (version) => {
    const response = await t.post(
      message('initialize', { protocolVersion: version, capabilities: {}, clientInfo: { name: 'c', version: '1' } }),
    );
    expect(response.headers.has('mcp-session-id')).toBe(false);
    expect((await response.json()).result).toMatchObject({
      protocolVersion: version,
      capabilities: { tools: {} },
      serverInfo: { name: 'behaviours' },
    });
    const headers = { 'mcp-protocol-version': version, accept: '*/*' };
    expect((await t.post('{"jsonrpc":"2.0","method":"notifications/initialized"}', headers)).status).toBe(202);
    expect((await (await t.post(LIST, headers)).json()).result.tools.length).toBeGreaterThan(10);
    expect((await (await t.post(callBody('count_tag', { tag: 'x' }), headers)).json()).result.content[0].text).toBe(
      '{"rows":[{"n":0}]}',
    );
  },
);

test('2026-07-28 needs no handshake', async () => {
  expect((await (await modern('server/discover')).json()).result.supportedVersions).toContain('2026-07-28');
  expect((await (await modern('tools/list')).json()).result).toMatchObject({
    resultType: 'complete',
    cacheScope: 'private',
    tools: await t.tools(),
  });
  expect((await (await modern('tools/call', { name: 'identify', arguments: null })).json()).result).toMatchObject({
    resultType: 'complete',
    structuredContent: { rows: [{ seen: null }] },
  });
});

test('2026-07-28 refuses a header that disagrees with the body, and opens no subscription', async () => {
  expect((await modern('tools/call', { name: 'identify' }, { 'mcp-name': 'add_tag' })).status).toBe(400);
  const response = await modern('subscriptions/listen', { notifications: { toolsListChanged: true } });
  expect(await errorOf(response)).toEqual([404, -32601]);
});

test.each([
  ['server/discover', {}],
  ['tools/list', {}],
  ['tools/list', { cursor: 7 }],
  ['tools/call', { name: 'count_tag', arguments: { tag: 'x' } }],
  ['tools/call', { name: 'count_tag', arguments: [] }],
  ['tools/call', { name: 'count_tag', requestState: 7 }],
  ['tools/call', { name: 'nope' }],
])("2026-07-28 answers %s %j as the SDK's own HTTP handler does", async (method, params) => {
  const [body, headers] = enveloped(method, params);
  const answer = async (more) => {
    const { statusCode, body: reply } = await handler({
      rawPath: '/mcp',
      headers: { 'content-type': 'application/json', ...headers, ...more },
      requestContext: { http: { method: 'POST' } },
      body,
    });
    return [statusCode, JSON.parse(reply)];
  };
  const handler = createHandler(new Project(t.project.folder).compile(), {
    source: { call: async () => {} },
    log() {},
  });
  // Padding is allowed, and sends a request by way of that handler.
  expect(await answer({})).toEqual(await answer({ 'mcp-method': `${method} ` }));
});

test.each(['mcp-protocol-version', 'mcp-method', 'mcp-name'])('2026-07-28 refuses a call without %s', async (name) => {
  const [body, { [name]: _left, ...headers }] = enveloped('tools/call', { name: 'identify' });
  expect((await t.post(body, headers)).status).toBe(400);
});

test('callers that use the same id at once each get their own answer', async () => {
  const rows = await Promise.all(Array.from({ length: 30 }, (_, nights) => t.row('book_room', { guest: 'x', nights })));
  expect(rows.map(({ nights }) => nights)).toEqual([...Array(30).keys()]);
});

test('a batch is answered in order', async () => {
  const batch = [
    message('ping', {}, 'a'),
    '{"jsonrpc":"2.0","method":"notifications/initialized"}',
    message('nope', {}, 0),
    callBody('identify'),
  ];
  expect(await t.reply(`[${batch.join(',')}]`)).toMatchObject([
    { id: 'a', result: {} },
    { id: 0, error: { code: -32601 } },
    { id: 1, result: { structuredContent: { rows: [{ seen: null }] } } },
  ]);
});

test.each([
  ['no JSON', '{"jsonrpc"', {}, 400, -32700],
  ['no UTF-8', Buffer.from(callBody('add_tag', { tag: 'é' }), 'latin1'), {}, 400, -32700],
  ['no JSON-RPC', '{"hello":1}', {}, 400, -32600],
  ['an empty batch', '[]', {}, 400, -32600],
  ['a long batch', `[${Array(21).fill(LIST).join(',')}]`, {}, 400, -32600],
  ['a long id', message('ping', {}, 'x'.repeat(1001)), {}, 400, -32600],
  ['arguments that are no object', callBody('identify', '[]'), {}, 200, -32602],
  ['an unknown revision', LIST, { 'mcp-protocol-version': '2020-01-01' }, 400, -32000],
  ['a form', LIST, { 'content-type': 'text/plain' }, 415, -32000],
  ['a foreign origin', LIST, { origin: 'http://127.0.0.1.example.com' }, 403, -32000],
  ['a sandboxed origin', LIST, { origin: 'null' }, 403, -32000],
  ['5 MB', callBody('mirror', { filler: 'x'.repeat(5_000_000) }), {}, 413, -32000],
])('%s is refused', async (_what, body, headers, status, code) => {
  expect(await errorOf(await t.post(body, headers))).toEqual([status, code]);
});

test('deep nesting is refused by name, and the server lives', async () => {
  const deep = (levels, core) => `{"a":${'['.repeat(levels)}${core}${']'.repeat(levels)}}`;
  expect(await t.call('mirror', deep(63, 1))).toHaveProperty('a');
  for (const core of ['1', '12345678901234567890'])
    expect(await t.error('mirror', deep(200_000, core))).toMatch(/more than 64 levels/);
});

test('a long array is refused by name', async () => {
  expect((await t.call('mirror_small', { a: [1] })).a).toEqual([1]);
  expect(await t.error('mirror_ids', { body: Array(100_001).fill(1) })).toMatch(/more than 100000 members/);
  expect(await t.error('mirror_ids', { body: Array(100_000).fill('x') })).toMatch(/did not run[^]*body\[0\]/);
});

test('a local page may call, and a foreign Host may not', async () => {
  expect((await t.post(LIST, { origin: 'http://localhost:6274' })).status).toBe(200);
  const status = await new Promise((resolve) => {
    request(
      t.url,
      { method: 'POST', headers: { host: 'rebound.example.com', 'content-type': 'application/json' } },
      (response) => resolve(response.resume().statusCode),
    ).end(LIST);
  });
  expect(status).toBe(403);
});

test.each(['GET', 'DELETE'])('%s gets 405', async (method) => {
  const response = await fetch(t.url, { method, headers: { accept: 'text/event-stream' } });
  expect([response.status, response.headers.get('allow')]).toEqual([405, 'POST']);
});
