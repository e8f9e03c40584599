import { request } from 'node:http';
import { embedded, liveServers } from './support/databases.ts';
import { designed } from './support/designer.ts';

describe.each([embedded, ...liveServers])('a trial on $label', (target) => {
  const t = designed(target);
  const trial = async (tool, { args = '{}', commit = false, ...changes } = {}) =>
    t.ask('try', { draft: await t.draft(tool, changes), args, claims: [], commit });

  test('shows its own write, which is gone afterwards unless it is committed', async () => {
    const before = await t.notes();
    const { result, ending } = await trial('add_note', { args: '{"body":"a"}' });
    expect([result.structuredContent.rows, ending, await t.notes()]).toEqual([
      [{ notes: before + 1 }],
      'rolledBack',
      before,
    ]);
    await trial('add_note', { args: '{"body":"a"}', commit: true });
    expect(await t.notes()).toBe(before + 1);
  });

  test.each([
    ['add_many', {}, /^Done/],
    ['add_and_fail', {}, /^No\.$/],
    ['carry_on', {}, /./],
    ['add_and_hang', { limits: { timeoutSeconds: 0.5 } }, /in time/],
  ])('of %s saves nothing', async (tool, changes, told) => {
    const before = await t.notes();
    expect((await trial(tool, changes)).result.content[0].text).toMatch(told);
    expect(await t.notes()).toBe(before);
  });

  const ending = [['add_and_commit', target.engine === 'sqlserver' ? 'doubtful' : 'rolledBack', true, 0]];
  if (target.engine === 'sqlserver')
    ending.push(
      ['add_in_chunks', 'rolledBack', false, 0],
      ['add_after_rollback', 'doubtful', true, 0],
      ['add_and_force', 'doubtful', true, 1],
      ['add_and_begin_again', 'doubtful', true, 1],
      ['log_and_fail', 'doubtful', false, 1],
      ['add_and_refuse', 'rolledBack', false, 0],
    );

  test.each(ending)('of %s, which ends transactions by itself, is %s', async (tool, ...expected) => {
    const before = await t.notes();
    const { ending: found, disturbed } = await trial(tool);
    expect([found, disturbed, (await t.notes()) - before]).toEqual(expected);
  });

  test('has the source beside it', async () => {
    expect(await t.ask('source', 'desk.add_note')).toMatch(/INSERT (INTO )?desk\.notes/);
    expect(await t.ask('source', 'Desk.priceChairs')).toContain('quantity * 40');
  });

  if (target !== embedded) return;

  const statusOf = (url, headers, body) =>
    new Promise((resolve) =>
      request(url, { method: body ? 'POST' : 'GET', headers }, (response) => resolve(response.resume().statusCode)).end(
        body,
      ),
    );

  test('nothing is served without the token, or to a foreign Host or Origin', async () => {
    const { origin, hostname } = new URL(t.link);
    expect(hostname).toBe('127.0.0.1');
    for (const [url, body] of [[t.link], [t.link.replace('/?', '/app.js?')], [t.api('catalog'), 'null']]) {
      const statuses = await Promise.all([
        statusOf(url, { origin }, body),
        statusOf(url.split('?')[0], {}, body),
        statusOf(`${url.slice(0, -1)}!`, {}, body),
        statusOf(url.replace('token=', 'ticket='), {}, body),
        statusOf(url, { host: 'designer.example' }, body),
        statusOf(url, { origin: 'http://127.0.0.1:1' }, body),
        statusOf(url, { origin: 'null' }, body),
      ]);
      expect(statuses).toEqual([200, 401, 401, 401, 403, 403, 403]);
    }
  });

  test('a request that is malformed, too deep or too large is refused', async () => {
    const deep = `{"tool":"echo","name":"echo","base":{},"settings":{"a":${'['.repeat(5000)}${']'.repeat(5000)}}}`;
    const bodies = ['{', '{"tool":1}', deep];
    expect(await Promise.all(bodies.map((body) => statusOf(t.api('preview'), {}, body)))).toEqual([400, 400, 400]);
    expect(await statusOf(t.api('preview'), { 'content-length': 9_000_000, connection: 'close' }, '"')).toBe(413);
  });

  test('a save writes only what was shown, and keeps an edit that was made since', async () => {
    const edit = { draft: await t.draft('echo', { description: 'Mine.' }) };
    const { revision } = await t.ask('plan', edit);
    const theirs = `${t.project.read('procgate.yaml')}# Theirs.\n`;
    t.project.write('procgate.yaml', theirs);
    await expect(t.ask('save', { edit, revision })).rejects.toThrow(/^409: .*changed elsewhere/);
    expect(t.project.read('procgate.yaml')).toBe(theirs);
    await t.ask('save', { edit, revision: (await t.ask('plan', edit)).revision });
    expect(t.project.read('procgate.yaml')).toMatch(/description: Mine\.\n# Theirs\.\n$/);
  });

  test('what the CLI would refuse is not saved', async () => {
    const plan = async (changes, name = 'add_note') =>
      t.ask('plan', { draft: { ...(await t.draft('add_note', changes)), name } });
    await expect(plan({ parameters: { body: { minimum: 1 } } })).rejects.toThrow(/would never apply to text/);
    await expect(plan({}, 'add note')).rejects.toThrow(/a tool name has 1 to 64/);
    await expect(plan({}, 'count_notes')).rejects.toThrow(/Another tool is named count_notes/);
  });

  test('a save names what agents would gain, though the lock does not know it', async () => {
    const remarks = async (before, after) => {
      const draft = await t.draft('echo', { output: 'json', ...before });
      await t.ask('save', { edit: { draft }, revision: (await t.ask('plan', { draft })).revision });
      return (await t.ask('plan', { draft: await t.draft('echo', after) })).remarks;
    };
    expect(await remarks({ columns: { ssn: { hidden: true } } }, { columns: {} })).toEqual([
      'Agents can then see ssn.',
    ]);
    expect(await remarks({ columns: {}, otherColumns: 'hidden' }, { columns: { pin: {} } })).toEqual([
      'Agents can then see pin.',
    ]);
    expect(await remarks({}, { otherColumns: 'shown' })).toEqual([expect.stringContaining('any unlisted column')]);
  });

  test('advice names what makes agents fail, until it is mended', async () => {
    const advice = async (draft) => (await t.ask('preview', draft)).seen.advice.map(({ title }) => title);
    expect(await advice(await t.draft('usp_get_tbl'))).toEqual([
      'A column looks like a secret',
      'The agent may say who it is',
      'No description',
      'A cryptic name',
      'No effect is chosen',
      'Arguments with no description',
    ]);
    const mended = await t.draft('usp_get_tbl', {
      description: 'Finds a free table.',
      effect: 'read',
      parameters: { size: { description: 'Seats.' }, user_id: { claim: 'sub' }, lines: { value: null } },
      columns: { password_hash: { hidden: true } },
    });
    expect(await advice({ ...mended, name: 'find_table' })).toEqual([]);
  });
});
