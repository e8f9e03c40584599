import { embedded } from './support/databases.ts';
import { eventually, served } from './support/project.ts';

const config = (tools) =>
  `version: 1\nname: n\ntools:\n${Object.entries(tools)
    .map(([name, more]) => `  ${name}: ${JSON.stringify({ procedure: 'public.card', enabled: true, ...more })}\n`)
    .join('')}`;

const HIDING = { columns: { pin: { hidden: true } } };

const t = served(embedded, undefined, {
  files: {
    'procgate.yaml': config({ faulty: {}, same: {}, retired: {}, guarded: {}, opened: HIDING }),
    'sql/001.sql': "CREATE FUNCTION card() RETURNS TABLE (id int, pin int) LANGUAGE sql AS 'SELECT 1, 2'",
  },
});

test('a faulty config lets out nothing that either it or the last good one holds back', async () => {
  const tools = {
    faulty: { parameters: { absent: { minimum: 1 } } },
    same: {},
    retired: { enabled: false },
    guarded: HIDING,
    opened: {},
    added: {},
  };
  const rows = async () => {
    const listed = await Promise.all(
      Object.keys(tools).map(async (name) => (await t.tool(name)) && [name, await t.row(name)]),
    );
    return Object.fromEntries(listed.filter(Boolean));
  };
  const whole = { id: 1, pin: 2 };
  t.project.write('procgate.yaml', config(tools));
  await eventually(() => /faulty\.parameters\.absent.*Still serving.*wait: retired, guarded, opened/s.test(t.output()));
  expect(await rows()).toEqual({ faulty: whole, same: whole });
  t.project.write('procgate.yaml', config({ ...tools, faulty: {} }));
  await eventually(() => t.tool('added'));
  expect(await rows()).toEqual({ faulty: whole, same: whole, guarded: { id: 1 }, opened: whole, added: whole });
});
