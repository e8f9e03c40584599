import { officialClients } from './support/client.ts';
import { eventually, scratchProjects } from './support/project.ts';

const scratch = scratchProjects();

const config = `version: 1
name: drift
tools:
  person: { procedure: public.person, enabled: true, columns: { card: { hidden: true } } }
  spare: { procedure: public.spare }
  lists: { procedure: public.lists, enabled: true }
`;

const person = (parameters, columns, values) =>
  `DROP FUNCTION IF EXISTS person; CREATE FUNCTION person(${parameters}) RETURNS TABLE (${columns}) LANGUAGE sql AS $$ SELECT ${values} $$;`;

const FIRST = `${person('id int', 'name text, card text', "'Åsa', '4111'")}
  CREATE FUNCTION spare() RETURNS int LANGUAGE sql AS $$ SELECT 1 $$;
  CREATE FUNCTION lists(wide boolean DEFAULT false) RETURNS refcursor LANGUAGE plpgsql AS $$
  DECLARE c refcursor;
  BEGIN
    IF wide IS NULL THEN RETURN NULL; END IF;
    IF wide THEN OPEN c FOR SELECT 'x' AS n; ELSE OPEN c FOR SELECT 1 AS n, DATE '2024-02-29' AS day; END IF;
    RETURN c;
  END $$;`;

async function project() {
  const made = scratch({ files: { 'procgate.yaml': config, 'sql/0.sql': FIRST } });
  await made.ok('migrate');
  await made.ok('scan');
  // While it runs, the commands need not open the database themselves.
  const server = await made.serve();
  let count = 0;
  const change = (sql) => {
    made.write(`sql/${++count}.sql`, sql);
    return made.ok('migrate');
  };
  return { made, server, change };
}

test('check reports each difference and fails only for a broken tool, and scan shows what it widens', async () => {
  const { made, server, change } = await project();
  const lock = made.read('procgate.lock.json');
  expect(await made.ok('check')).toMatch(/matches the lock/);

  await change(
    `DROP FUNCTION spare; ${person('id int, admin boolean DEFAULT false', 'name text, card text, wage int', "'Åsa', '4111', 1")}`,
  );
  expect((await made.ok('check')).split('\n')).toEqual([
    'public.person: parameter admin boolean is new, with the default false [a scan would widen person]',
    'public.person: column wage integer is new [a scan would widen person]',
    'public.spare: is gone, or this login cannot see it',
    '3 differences from the lock, and no enabled tool is broken.',
    '',
  ]);
  expect(made.read('procgate.lock.json')).toBe(lock);
  expect(await made.ok('scan')).toContain('public.person: column wage integer is new [WIDENS person]');

  await change(person('id int, admin boolean DEFAULT false', 'name text, card_no text, wage int', "'Åsa', '4111', 1"));
  expect(await server.error('person', { id: 1 })).toMatch(/columns have changed since the last scan/);
  const { code, stdout } = await made.run('check', '--json');
  expect([code, JSON.parse(stdout).broken]).toEqual([1, ['person']]);
  expect(await made.fails('scan')).toMatch(/hidden column card is gone and card_no is new/);
});

test('scan keeps the lock until the config says what becomes of a renamed hidden column, beside JSON too', async () => {
  const { made, change } = await project();
  await change(person('id int', 'card text, meta jsonb', "'4111', '{}'::jsonb"));
  await made.ok('scan');
  const lock = made.read('procgate.lock.json');
  await change(person('id int', 'card_no text, meta jsonb', "'4111', '{}'::jsonb"));
  expect(await made.run('check')).toMatchObject({ code: 1, stdout: expect.stringMatching(/renamed \[BREAKS person/) });
  for (const text of [config.replace('enabled: true, columns', 'columns'), config]) {
    made.write('procgate.yaml', text);
    expect(await made.fails('scan')).toMatch(/tools\.person\.columns: .*card is gone and card_no is new/);
    expect(made.read('procgate.lock.json')).toBe(lock);
  }
  made.write('procgate.yaml', config.replace('card:', 'card_no:'));
  await made.ok('scan');
  expect(JSON.parse(await made.ok('call', 'person', '{"id":1}'))).toEqual({ rows: [{ meta: {} }] });
});

test('a text tool is not delivered once another column comes first', async () => {
  const { made, change } = await project();
  made.write('procgate.yaml', config.replace(/(?<=person.*)columns: .*/, 'output: text }'));
  await change(person('id int', 'title text, ssn text', "'hello', '123-45'"));
  await made.ok('scan');
  expect(await made.ok('call', 'person', '{"id":1}')).toBe('hello\n');
  await change(person('id int', 'ssn text, title text', "'123-45', 'hello'"));
  expect(await made.fails('call', 'person', '{"id":1}')).toMatch(/columns have changed/);
});

test('a shape is recorded from one call, published, and kept by scan', async () => {
  const { made, server } = await project();
  expect((await server.tool('lists')).outputSchema).toBeUndefined();
  expect(await made.fails('call', 'person', '{"id":1}', '--record-shape')).toMatch(/describes the result.*not called/);
  await made.fails('call', 'lists', '{"wide":"maybe"}', '--record-shape');
  expect(made.read('procgate.lock.json')).not.toContain('recorded');

  const empty = ['call', 'lists', '{"wide":null}', '--record-shape'];
  expect(await made.run(...empty)).toMatchObject({
    code: 0,
    stderr: expect.stringContaining('returned no result set'),
  });
  await made.ok('call', 'lists', '--record-shape');
  const lock = made.read('procgate.lock.json');
  expect(await made.fails(...empty)).toMatch(/no result set\. The earlier recording was kept/);
  await made.ok('scan');
  expect([made.read('procgate.lock.json'), await made.ok('check')]).toEqual([lock, expect.stringContaining('matches')]);
  const schema = await eventually(async () => {
    const { outputSchema } = await server.tool('lists');
    return outputSchema?.properties.rows.items.properties.n && outputSchema;
  });
  expect(Object.keys(schema.properties.rows.items.properties)).toEqual(['n', 'day']);
  const client = await officialClients['1.x'](server.url);
  await client.listTools();
  expect((await client.callTool({ name: 'lists' })).structuredContent).toEqual({ rows: [{ n: 1, day: '2024-02-29' }] });
  await client.close();

  expect(await server.error('lists', { wide: true })).toMatch(/does not match/);
  await made.ok('call', 'lists', '{"wide":true}', '--record-shape');
  expect(made.lock.procedures[0].columns).toEqual([{ name: 'n', type: { sql: 'text', kind: 'text' } }]);

  made.write('procgate.yaml', config.replace('lists, enabled: true', '$&, columns: { n: { hidden: true } }'));
  expect(await made.ok('check')).toMatch(
    /^public\.lists: its shape is recorded.*\[unverified: lists\]\n1 enabled tool /,
  );
});
