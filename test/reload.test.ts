import { embedded } from './support/databases.ts';
import { eventually, served } from './support/project.ts';

const config = (tools) =>
  `version: 1\nname: n\ntools:\n${Object.entries(tools)
    .map(([name, more]) => `  ${name}: ${JSON.stringify({ procedure: 'public.card', enabled: true, ...more })}\n`)
    .join('')}`;

const t = served(embedded, undefined, {
  files: {
    'procgate.yaml': config({ faulty: {}, retired: {}, guarded: {} }),
    'sql/001.sql': "CREATE FUNCTION card() RETURNS TABLE (id int, pin int) LANGUAGE sql AS 'SELECT 1, 2'",
  },
});

test('a fault in one tool keeps no other enabled, and no column shown', async () => {
  const tools = {
    faulty: { parameters: { absent: { minimum: 1 } } },
    retired: { enabled: false },
    guarded: { columns: { pin: { hidden: true } } },
    added: {},
  };
  t.project.write('procgate.yaml', config(tools));
  await eventually(() => /faulty\.parameters\.absent.*Still serving.*but for the changes/s.test(t.output()));
  expect([await t.row('faulty'), await t.row('guarded')]).toEqual([{ id: 1, pin: 2 }, { id: 1 }]);
  expect([await t.tool('retired'), await t.tool('added')]).toEqual([undefined, undefined]);
  t.project.write('procgate.yaml', config({ ...tools, faulty: {} }));
  await eventually(() => t.tool('added'));
});
