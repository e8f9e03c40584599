import { compile } from '../../shared/registry/compile/index.ts';
import { parseConfig } from '../../shared/registry/config.ts';
import { breakingDrift } from '../../shared/registry/drift/breaking.ts';
import { findDrift, findHiddenRenames, findUnverified } from '../../shared/registry/drift/index.ts';
import { reachOf, whyUnchained } from '../../shared/sources/sqlserver/rights.ts';

const INT = { sql: 'int', kind: 'integer', bits: 32 };
const BIGINT = { sql: 'bigint', kind: 'integer', bits: 64 };
const text = (length, encoding = 'utf-16') => ({ sql: `text(${length})`, kind: 'text', length, encoding });
const decimal = (precision, scale) => ({ sql: `decimal(${precision},${scale})`, kind: 'decimal', precision, scale });
const table = (...names) => ({
  sql: 't',
  kind: 'array',
  items: { sql: 't', kind: 'record', fields: names.map((name) => ({ name, type: INT })) },
});
const takes = (type, more) => ({ parameters: [{ name: 'a', type, ...more }] });
const gives = (type, name = 'c') => ({ columns: [{ name, type }] });
const columns = (...names) => ({ columns: names.map((name) => ({ name, type: INT })) });
const HIDES_C = { columns: { c: { hidden: true } } };
const OPTIONAL = { default: { value: 1 } };

function versionsOf(before, after, settings = {}, engine = 'sqlserver') {
  const lock = (procedure) => ({
    engine,
    procedures: procedure ? [{ schema: 's', name: 'p', kind: 'procedure', parameters: [], ...procedure }] : [],
  });
  const config = parseConfig({ version: 1, name: 'n', tools: { t: { procedure: 's.p', enabled: true, ...settings } } });
  return [config, lock(before), lock(after)];
}

function effects(...versions) {
  const drift = findDrift(...versionsOf(...versions));
  const found = ['breaks', 'widens'].filter((effect) => drift.some((entry) => entry[effect].includes('t')));
  return found.join(' and ') || (drift.length > 0 ? 'reported' : 'no drift');
}

test.each([
  ['a procedure that is gone', 'breaks', {}, undefined],
  ['one that is gone while disabled', 'reported', {}, undefined, { enabled: false }],
  ['one that can no longer be a tool', 'breaks', {}, { problem: 'x' }],
  ['one that now can', 'widens', { problem: 'x' }, {}],
  ['a new required parameter', 'breaks and widens', {}, takes(INT)],
  ['a new optional parameter', 'widens', {}, takes(INT, OPTIONAL)],
  ['the same with no input', 'reported', {}, takes(INT, OPTIONAL), { input: 'none' }],
  ['a parameter that is gone', 'breaks', takes(INT, OPTIONAL), {}],
  ['the same where it was never sent', 'reported', takes(INT, OPTIONAL), {}, { input: 'none' }],
  ['a longer parameter', 'widens', takes(text(5)), takes(text(9))],
  ['a shorter parameter', 'breaks', takes(text(9)), takes(text(5))],
  ['one that lost Unicode', 'breaks', takes(text(5)), takes(text(5, 'cp1252'))],
  ['one with fewer decimals', 'breaks and widens', takes(decimal(9, 4)), takes(decimal(18, 2))],
  ['a wider fixed parameter', 'reported', takes(INT), takes(BIGINT), { parameters: { a: { value: 1 } } }],
  ['the same on PostgreSQL', 'breaks', takes(INT), takes(BIGINT), { parameters: { a: { value: 1 } } }, 'postgres'],
  ['a lost default', 'breaks', takes(INT, OPTIONAL), takes(INT)],
  ['a new default', 'widens', takes(INT), takes(INT, OPTIONAL)],
  ['an input that is now OUTPUT', 'breaks and widens', takes(INT), takes(INT, { mode: 'inout' })],
  [
    'a longer OUTPUT parameter',
    'breaks and widens',
    takes(text(5), { mode: 'inout' }),
    takes(text(9), { mode: 'inout' }),
  ],
  ['a table type in another order', 'breaks and widens', takes(table('x', 'y')), takes(table('y', 'x'))],
  ['a new column', 'widens', { columns: [] }, gives(INT)],
  ['the same where others are hidden', 'reported', { columns: [] }, gives(INT), { otherColumns: 'hidden' }],
  ['a column that is gone', 'breaks', gives(INT), { columns: [] }],
  ['a column that can now be a string', 'breaks and widens', gives(INT), gives(BIGINT)],
  ['a shorter column', 'reported', gives(text(9)), gives(text(5))],
  ['a renamed hidden column', 'breaks and widens', gives(INT), gives(INT, 'd'), { columns: { c: { hidden: true } } }],
  ['columns in another order', 'reported', columns('a', 'b'), columns('b', 'a')],
  ['the same as text', 'breaks and widens', columns('a', 'b'), columns('b', 'a'), { output: 'text' }],
  ['the same as JSON', 'breaks and widens', columns('a', 'b'), columns('b', 'a'), { output: 'json' }],
  ['a new first column as text', 'breaks and widens', columns('a'), columns('b', 'a'), { output: 'text' }],
  [
    'a hidden one moved first, as text',
    'reported',
    columns('a', 'c'),
    columns('c', 'a'),
    { output: 'text', ...HIDES_C },
  ],
  ['later columns reordered, as text', 'reported', columns('a', 'b', 'c'), columns('a', 'c', 'b'), { output: 'text' }],
  ['a shape that the server cannot tell', 'no drift', gives(INT), {}],
  ['another description', 'reported', {}, { description: 'x' }],
])('%s: %s', (...[, expected, ...versions]) => {
  expect(effects(...versions)).toBe(expected);
});

test.each([
  ['a shape that is unknown', {}, {}, HIDES_C, ['unknown']],
  ['one that the server no longer tells', columns('c'), {}, HIDES_C, ['unknown']],
  ['a recorded one', columns('c'), { ...columns('c'), recorded: true }, HIDES_C, ['recorded']],
  ['a described one', columns('c'), columns('c'), HIDES_C, []],
  ['nothing hidden', {}, {}, {}, []],
  ['all others hidden', {}, {}, { ...HIDES_C, otherColumns: 'hidden' }, []],
])('what a scan cannot verify: %s', (_what, before, after, settings, shapes) => {
  const [config, lock, scanned] = versionsOf(before, after, settings);
  expect(findUnverified(compile(config, lock).tools, scanned).map(({ shape }) => shape)).toEqual(shapes);
});

test('a deploy sees that a text tool would deliver another column', () => {
  const [config, lock, scanned] = versionsOf(columns('a', 'b'), columns('b', 'a'), { output: 'text' });
  expect([...breakingDrift(compile(config, lock).tools, scanned.procedures, lock.engine).values()]).toEqual([
    ['s.p the column that "output: text" delivers was a, and is now b'],
  ]);
});

test.each([
  ['a field', gives(table('c'), 'r'), gives(table('d'), 'r'), ['r.c is gone and r.d is new']],
  ['an output', takes(INT, { name: 'c', mode: 'inout' }), takes(INT, { mode: 'inout' }), ['c is gone and a is new']],
  ['a column that is only gone', columns('a', 'c'), columns('a'), []],
])('renamed hidden names: %s', (_what, before, after, expected) => {
  expect(findHiddenRenames(...versionsOf(before, after, HIDES_C))).toEqual(
    expected.map((part) => expect.stringContaining(part)),
  );
});

test.each([
  ["AS EXEC ('SELECT 1')", true],
  ['AS EXECUTE sys.[sp_executesql] @sql', true],
  ['AS EXEC @name 1', true],
  ['AS TRUNCATE TABLE dbo.Log', true],
  ['AS SET IDENTITY_INSERT [dbo].[Log] ON', true],
  ['AS DROP TABLE IF EXISTS Log', true],
  ['AS CREATE UNIQUE INDEX i ON dbo.Log (n)', true],
  ['AS SELECT a, b INTO dbo.Copy FROM dbo.Log', true],
  ['WITH EXECUTE AS OWNER AS TRUNCATE TABLE dbo.Log', false],
  ['AS DROP TABLE IF EXISTS #t; SELECT 1 AS n INTO #t; CREATE INDEX i ON #t (n); TRUNCATE TABLE [#t]', false],
  ['AS SELECT 1 INSERT INTO dbo.Log OUTPUT inserted.n INTO dbo.Copy VALUES (1); FETCH c INTO @n', false],
  ["WITH EXECUTE AS CALLER AS EXEC('x')", true],
  ["WITH RECOMPILE, EXECUTE AS OWNER AS EXEC('x')", false],
  ["AS EXEC @status = dbo.Other; SELECT 'EXEC (x)' -- sp_executesql", false],
])("CREATE PROC p %s needs the caller's rights: %s", (rest, expected) => {
  expect(Boolean(reachOf(`CREATE PROC p ${rest}`).callerRights)).toBe(expected);
});

test('the advice on rights covers a definition that could not be read', () => {
  expect([{ note: 'x' }, { callerRights: true }, {}].map(whyUnchained)).toEqual([
    expect.stringContaining('encrypted'),
    expect.stringContaining('TRUNCATE TABLE'),
    undefined,
  ]);
});

test('dynamic SQL is known for what it is, whoever it runs as', () => {
  expect(reachOf('CREATE PROC p WITH EXECUTE AS OWNER AS EXEC (@sql)')).toEqual({ dynamicSql: true });
  expect(reachOf('CREATE PROC p AS TRUNCATE TABLE t')).toEqual({ callerRights: true });
});
