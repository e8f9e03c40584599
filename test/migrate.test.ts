import fs from 'node:fs';
import { direct, embedded, liveServers, liveSqlServer } from './support/databases.ts';
import { scratchProjects } from './support/project.ts';

const scratch = scratchProjects();
const MARKS = { 'sql/001.sql': 'CREATE TABLE marks (n int)' };

async function onDatabase(target, work) {
  const { url, close } = await target.open();
  const column = async (sql) => (await direct(url, sql)).map((row) => Object.values(row)[0]);
  const state = async () => ({
    marks: await column('SELECT n FROM marks ORDER BY n'),
    ledger: await column('SELECT name FROM procgate_migrations ORDER BY name'),
  });
  await work(scratch({ url, files: MARKS }), state).finally(close);
}

test('a renamed file is refused, and a copy beside its original is run', async () => {
  const project = scratch({ files: { 'sql/002.sql': 'SELECT 1' } });
  await project.ok('migrate');
  fs.renameSync(project.path('sql/002.sql'), project.path('sql/002-seed.sql'));
  expect(await project.fails('migrate')).toMatch(/Renamed since it was applied: sql\/002-seed\.sql was sql\/002\.sql/);
  project.write('sql/002.sql', 'SELECT 1');
  expect(JSON.parse(await project.ok('migrate', '--json'))).toEqual({ applied: ['002-seed.sql'] });
});

for (const target of liveServers) {
  test(`two runs at once apply a file once, though it commits by itself, on ${target.label}`, () =>
    onDatabase(target, async (project, state) => {
      project.write(
        'sql/002.sql',
        target.engine === 'postgres'
          ? 'BEGIN; INSERT INTO marks VALUES (1); COMMIT; SELECT pg_sleep(2);'
          : `INSERT marks VALUES (1); COMMIT; BEGIN TRANSACTION;
            DECLARE @until datetime2 = DATEADD(second, 2, SYSDATETIME()), @n int; WHILE SYSDATETIME() < @until SET @n = 0`,
      );
      const runs = await Promise.all([project.run('migrate'), project.run('migrate')]);
      expect(await state()).toEqual({ marks: [1], ledger: ['001.sql', '002.sql'] });
      expect(runs.filter(({ code, stderr }) => code !== 0 && !stderr.includes('Another migrate'))).toEqual([]);
    }));
}

if (liveSqlServer) {
  test.each([
    [
      'INSERT marks VALUES (1)\nGO\nIF @@TRANCOUNT > 0 ROLLBACK\nBEGIN TRAN\nINSERT marks VALUES (2)',
      /rolls back the transaction/,
      [],
    ],
    ['INSERT marks VALUES (1); COMMIT; SELECT 1 / 0', /before its own COMMIT has been saved/, [1]],
    ['INSERT marks VALUES (1); COMMIT', /ends the transaction.*\n.*has been saved/, [1]],
    ['INSERT marks VALUES (1); SELECT 1 / 0', /8134\W*$/, []],
    [
      'INSERT marks VALUES (1); COMMIT\nuse [master]; SELECT 1',
      /line 2: It switches to another database, master.*USE\.$/m,
      [],
    ],
    ['INSERT marks VALUES (1)\nGO\n/* never closed\nGO\nINSERT marks VALUES (2)', /batch at line 3/, []],
  ])('the T-SQL file %j is not recorded, and its error says what was saved', (script, message, marks) =>
    onDatabase(liveSqlServer, async (project, state) => {
      project.write('sql/002.sql', script);
      expect(await project.fails('migrate')).toMatch(message);
      expect(await state()).toEqual({ marks, ledger: ['001.sql'] });
    }),
  );

  test("Management Studio's script runs, and leaves nothing of its session to the next file", () =>
    onDatabase(liveSqlServer, async (project, state) => {
      const database = new URL(project.env.PROCGATE_DATABASE_URL).pathname.slice(1).toUpperCase();
      const script = `\ufeffUSE [${database}]\nGO\n/****** Object:  Table [dbo].[t] ******/\nSET ANSI_NULLS OFF\ngo /* a */
        CREATE TABLE [dbo].[t]([id] [int] IDENTITY(1,1), [n] [int]) ON [PRIMARY]\nGO\nINSERT marks VALUES (1)\nGo 2 -- twice
        SET IDENTITY_INSERT [dbo].[t] ON\nEXEC sp_set_session_context 'k', 'v'\nGO\n`;
      project.write('sql/002.sql', script.replaceAll('\n', '\r\n'));
      project.write(
        'sql/003.sql',
        "INSERT t (n) VALUES (1); IF SESSION_CONTEXT(N'k') IS NULL AND @@OPTIONS & 32 > 0 INSERT marks VALUES (2)",
      );
      await project.ok('migrate');
      expect((await state()).marks).toEqual([1, 1, 2]);
    }));
}

test(`pg_dump's script runs, and what only psql can run is named, on ${embedded.label}`, async () => {
  const dump = `\ufeff--\n-- PostgreSQL database dump\n--\n\n\\restrict k3Y\n\nSET client_encoding = 'UTF8';
    SELECT pg_catalog.set_config('search_path', '', false);\nCREATE TABLE public.t (n int);\n\n\\unrestrict k3Y\n`;
  const project = scratch({ files: { 'sql/1.sql': dump.replaceAll('\n', '\r\n'), 'sql/2.sql': 'SELECT n FROM t' } });
  expect(JSON.parse(await project.ok('migrate', '--json'))).toEqual({ applied: ['1.sql', '2.sql'] });
  project.write('sql/3.sql', 'SELECT 1;\n\\connect other\nDROP TABLE t;');
  expect(await project.fails('migrate')).toMatch('3.sql, line 2: This line is a command of psql');
  project.write('sql/3.sql', 'COPY public.t (n) FROM stdin;\n1\n\\.\n');
  expect(await project.fails('migrate')).toMatch('Dump with --inserts');
});
