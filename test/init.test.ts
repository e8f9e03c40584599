import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import fc from 'fast-check';
import { parse } from 'yaml';
import { withUrl } from '../tooling/init/env-text.ts';
import { urlInEnvFile } from '../tooling/project/env-file.ts';
import { direct, liveServers } from './support/databases.ts';
import { inRepository, scratchProjects } from './support/project.ts';

const scratch = scratchProjects();
const UNREACHABLE = 'postgres://ann:hunter2@127.0.0.1:1/d';
const HEAD = 'version: 1\nname: mine\n';
const git = ({ folder }, ...args) => execFileSync('git', args, { cwd: folder, encoding: 'utf8', stdio: 'pipe' });
const schemaOf = (project) =>
  project.read(/^# yaml-language-server: \$schema=(.+)/.exec(project.read('procgate.yaml'))[1]);
const modeOf = (project, name) => fs.statSync(project.path(name)).mode & 0o777;

function contents({ folder, read }) {
  const names = fs.readdirSync(folder, { withFileTypes: true }).filter((entry) => entry.isFile());
  return Object.fromEntries(names.map(({ name }) => [name, read(name)]));
}

test('with no URL, init makes a working project, and a second run changes nothing', async () => {
  const [parent, project] = [scratch(), scratch()];
  await project.remove();
  project.folder = parent.path('2nd Café tools, for a long name');
  expect(await parent.ok('init', '-C', project.folder)).toContain('procgate call list_notes');
  expect(project.read('procgate.yaml')).toContain('\nname: tools-2nd-cafe-tools-for\n');
  await project.ok('call', 'add_note', '{"body": "two words"}');
  expect(JSON.parse(await project.ok('call', 'count_words', '{"containing": "TWO"}'))).toEqual({ notes: 1, words: 2 });
  expect(JSON.parse(schemaOf(project)).title).toBe('procgate.yaml');
  expect(modeOf(project, '.env')).toBe(0o600);
  const before = contents(project);
  expect(await project.ok('init')).not.toMatch(/^(?:created|extended)/m);
  expect(contents(project)).toEqual(before);
});

test.each([
  ['CRLF and no last line end', 'dist\r\n/node_modules'],
  ['blanks that git keeps', '.env\t\n.procgate\u00a0\n'],
  ['patterns that do not hold', '.env\n!.e*\n.env/\n# cdk.out\n'],
])('init keeps what is there, and extends a .gitignore with %s', async (_, ignores) => {
  const kept = { 'procgate.yaml': HEAD, 'cdk.json': '{"app":"x"}', 'package.json': '{}', '.env': 'A=1' };
  const junk = { 'node_modules/a': '', 'cdk.out/a': '', '.procgate/a': '' };
  const project = scratch({ files: { ...kept, ...junk, '.gitignore': ignores } });
  git(project, 'init');
  expect(await project.ok('init')).toMatch(/procgate scan[^]*add "tenants[^]*cdk\.json names another app/);
  expect(contents(project)).toEqual({ ...kept, '.gitignore': expect.stringContaining(ignores) });
  expect(git(project, 'ls-files', '--others', '--exclude-standard').trim().split('\n')).toEqual([
    '.gitignore',
    'cdk.json',
    'package.json',
    'procgate.yaml',
  ]);
});

test("under a folder where procgate is installed, editors get that one's schema, and no package.json is made", async () => {
  const parent = scratch({ files: { 'tools/sql/001.sql': '', 'node_modules/.keep': '' } });
  fs.symlinkSync(inRepository(''), parent.path('node_modules/procgate'));
  expect(await parent.ok('-C', 'tools', 'init')).toContain('npx procgate migrate');
  expect(parent.read('tools/procgate.yaml')).toContain('$schema=../node_modules/procgate/dist/procgate.schema.json\n');
  expect(fs.readdirSync(parent.path('tools/sql'))).toEqual(['001.sql']);
  expect(fs.existsSync(parent.path('tools/package.json'))).toBe(false);
});

test.each([
  [[UNREACHABLE], {}, /127\.0\.0\.1:1/],
  [['mysql://ann:hunter2@127.0.0.1:1/d'], {}, /mssql:\/\//],
  [[`--url=${UNREACHABLE}`], {}, /unknown option '--url'/],
  [['Server=127.0.0.1,1;User', 'Id=ann;Password=hunter2'], {}, /too many arguments/],
  [['my-tools'], {}, /use -C/],
  [[''], {}, /is a database URL/],
  [[UNREACHABLE], { files: { '.env': `PROCGATE_DATABASE_URL=${UNREACHABLE}2\n` } }, /\.env has another/],
  [[UNREACHABLE], { url: `${UNREACHABLE}2` }, /set to another URL/],
])('init %j fails, shows no password and writes nothing (%#)', async (args, options, message) => {
  const project = scratch(options);
  const before = contents(project);
  const told = await project.fails('init', ...args);
  expect(told).toMatch(message);
  expect(told).not.toContain('hunter2');
  expect(contents(project)).toEqual(before);
});

test('a password is not put in a .env that git tracks', async () => {
  const project = scratch({ files: { '.env': 'A=1\n' } });
  git(project, 'init');
  git(project, 'add', '.env');
  expect(await project.fails('init', UNREACHABLE)).toMatch(/git rm --cached \.env/);
});

test.each([['.env', UNREACHABLE], ['.gitignore']])('nor is it left to a %s that is a link', async (name, ...url) => {
  const project = scratch({ files: { tracked: '' } });
  fs.symlinkSync('tracked', project.path(name));
  expect(await project.fails('init', ...url)).toContain(`${name} is a link`);
  expect(contents(project)).toEqual({ tracked: '' });
});

test('a folder named .env is named as the cause', async () => {
  expect(await scratch({ files: { '.env/pyvenv.cfg': '' } }).fails('init')).toMatch(/\.env is a folder/);
});

test('any URL reads back from .env as it was given', () => {
  const project = scratch();
  const password = fc.string({ unit: fc.constantFrom(...'a#$\'"`\\n ;=é'.split('')) });
  fc.assert(
    fc.property(password, fc.constantFrom('', 'A=1', 'PROCGATE_DATABASE_URL=\r\n'), (secret, before) => {
      const url = `Server=h\\north;Password=${secret};User Id=u`;
      project.write('.env', withUrl(before, url));
      expect(urlInEnvFile(project.path('.env'))).toBe(url);
    }),
    { seed: 1, numRuns: 500 },
  );
  for (const url of ['a=1\nb=2', "a=' #` #"]) expect(() => withUrl('', url)).toThrow(/cannot hold/);
});

for (const server of liveServers)
  test(`init scans ${server.label} after a failed try, and keeps the URL private`, async () => {
    const database = await server.open();
    try {
      await direct(
        database.url,
        server.engine === 'postgres'
          ? "CREATE FUNCTION one() RETURNS int LANGUAGE sql AS 'SELECT 1'"
          : 'CREATE PROCEDURE One AS SELECT 1 AS one',
      );
      const project = scratch({ files: { '.env': 'OTHER=1' } });
      await project.fails('init', Object.assign(new URL(database.url), { password: 'wrong' }).href);
      const { code, stdout, stderr } = await project.run('init', database.url);
      expect({ code, stdout }).toEqual({
        code: 0,
        stdout: expect.stringMatching(/Wrote 1 procedure[^]*procgate grants[^]*existing:/),
      });
      expect(stdout + stderr).not.toContain(`:${new URL(database.url).password}@`);
      expect(project.read('.env')).toBe(`OTHER=1\nPROCGATE_DATABASE_URL='${database.url}'\n`);
      expect(modeOf(project, '.env')).toBe(0o600);
      project.env.CDK_OUTDIR = project.path('cdk.out');
      await project.ok('synth');
      await project.ok('enable', 'one');
      expect(await project.fails('synth')).toMatch(/tenants\.main\.database: .*empty database.*existing: .*in sql\//);
      project.write('procgate.yaml', project.read('procgate.yaml').replace(/^( +)# /gm, '$1'));
      expect(parse(project.read('procgate.yaml')).tenants.main.database.existing.name).toBe('my_database');
      expect(JSON.parse(await project.ok('call', 'one')).rows).toEqual([{ one: 1 }]);
      const before = contents(project);
      await project.ok('init', database.url);
      expect(contents(project)).toEqual(before);

      for (const name of ['procgate.yaml', '.procgate']) fs.rmSync(project.path(name), { recursive: true });
      await project.ok('scan');
      expect(JSON.parse(schemaOf(project)).title).toBe('procgate.yaml');
    } finally {
      await database.close();
    }
  });
