import fs from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import fc from 'fast-check';
import { ConfigFile } from '../../shared/project/config-file.ts';
import { postgresSettings } from '../../shared/sources/postgres/settings.ts';
import { findObstacle, splitBatches } from '../../shared/sources/sqlserver/batches.ts';
import { sqlServerSettings } from '../../shared/sources/sqlserver/settings.ts';
import { engineOf } from '../../shared/sources/url.ts';
import { missingIgnores } from '../../tooling/init/git.ts';
import { urlInEnvFile } from '../../tooling/project/env-file.ts';

fc.configureGlobal({ seed: 20_270_102, numRuns: 200 });

const settingsOf = (text) => (engineOf(text) === 'postgres' ? postgresSettings : sqlServerSettings)(text);
const LOGIN = 'Database=d;User Id=u;Password=hunter2';
const login = { database: 'd', user: 'u', password: 'hunter2' };

describe('a connection string', () => {
  test.each([
    [`Server=h\\EXPRESS;${LOGIN}`, { server: 'h', options: { instanceName: 'EXPRESS' } }],
    [`Server=.\\\\EXPRESS;${LOGIN}`, { server: 'localhost', options: { instanceName: 'EXPRESS' } }],
    [`Server=h\\EXPRESS,1433;${LOGIN}`, { server: 'h', port: 1433, options: { instanceName: undefined } }],
    [`Server = tcp:h, 1500 ;; ${LOGIN};`, { server: 'h', port: 1500 }],
    [`Server=h:1500;${LOGIN}`, { server: 'h', port: 1500 }],
    [`Server=::1;${LOGIN}`, { server: '::1' }],
    [`Data Source=(local);${LOGIN};Encrypt=Optional`, { server: 'localhost', options: { encrypt: false } }],
    [
      'Data Source=h;Initial Catalog=d;Persist Security Info=True;User ID=u;Password=hunter2;Pooling=False;Multiple Active Result Sets=False;Encrypt=True;Trust Server Certificate=True;Command Timeout=0',
      { options: { encrypt: true, trustServerCertificate: true } },
    ],
    [
      'Driver={ODBC Driver 18 for SQL Server};Server=tcp:h,1433;Database=d;Uid=u;Pwd={hunter2};Encrypt=yes;TrustServerCertificate=no;Connection Timeout=30;',
      { server: 'h', connectionTimeout: 30_000, options: { encrypt: true, trustServerCertificate: false } },
    ],
    [
      'jdbc:sqlserver://h:1500;databaseName=d;user=u;password=hunter2;encrypt=true;hostNameInCertificate=*.example.com;loginTimeout=30;',
      { server: 'h', port: 1500, options: { serverName: undefined } },
    ],
    ['mssql://u:hunter2@h\\EXPRESS/d', { server: 'h', options: { instanceName: 'EXPRESS', encrypt: true } }],
    ['mssql://u:hunter2@h,1500/d?poolSize=2', { server: 'h', port: 1500, pool: { max: 2 } }],
    ['sqlserver://u:hunter2@[::1]:1500?database=d', { server: '::1', port: 1500 }],
    ['Host=h:5433;Database=d;Username=u;Password=hunter2', { host: 'h', port: 5433, ssl: true }],
    [`Server=h;Port=5432;${LOGIN};Ssl Mode=Require;`, { host: 'h', port: 5432, ssl: {} }],
    [`Host=h;${LOGIN};SSL Mode=Require;Trust Server Certificate=true`, { ssl: { rejectUnauthorized: false } }],
    ['jdbc:postgresql://h/d?user=u&password=hunter2&currentSchema=s', { ssl: true, options: '-c search_path=s' }],
    ['postgresql://u:hunter2@localhost?dbname=d', { host: 'localhost', ssl: false }],
    ['postgres://u:hunter2@h/d?statement_timeout=30s', { options: '-c statement_timeout=30s' }],
    ['Server=h;Port=14330;Initial Catalog=d;Uid=u;Pwd=hunter2', { server: 'h', port: 14_330 }],
    ['postgres://u:hunter2@h/d?sslmode=disable', { ssl: false }],
    ['postgres://u:hunter2@%2Frun%2Fpostgresql/d', { host: '/run/postgresql', ssl: false }],
  ])('%s is understood', (text, settings) => {
    expect(settingsOf(text)).toMatchObject({ ...login, ...settings });
  });

  test.each(['allow', 'prefer', 'require', 'VerifyCA', 'verify-full'])('sslmode=%s checks the certificate', (mode) => {
    expect(Object.entries(settingsOf(`postgres://u@localhost/d?sslmode=${mode}`).ssl)).toEqual([]);
    expect(settingsOf(`postgres://u@localhost/d?sslmode=${mode}`).ssl).toBeTruthy();
  });

  test('nothing else weakens a check that was asked for, or hides a remote host', () => {
    expect(settingsOf(`Host=h;${LOGIN};SSL Mode=VerifyFull;Trust Server Certificate=true`).ssl).toEqual({});
    process.env.PGHOST = 'db.example.com';
    const { ssl } = settingsOf('postgres:///d');
    delete process.env.PGHOST;
    expect(ssl).toBe(true);
  });

  test('any password arrives whole, in each way of quoting it', () => {
    const unit = fc.constantFrom(...'@;#$%\'"{}=\\/?: aé'.split(''));
    fc.assert(
      fc.property(fc.string({ unit, minLength: 1 }), (password) => {
        const texts = [
          ...['""', "''", '{}'].map(
            ([open, close]) =>
              `Server=h;Uid=u;Pwd=${open}${password.replaceAll(close, close + close)}${close};Database=d`,
          ),
          ...['mssql', 'postgres'].map((scheme) => `${scheme}://u:${encodeURIComponent(password)}@h/d`),
        ];
        for (const text of texts) expect(settingsOf(text)).toMatchObject({ password, database: 'd' });
      }),
    );
    expect(settingsOf('mssql://u:a@b;c=$d\\e@h/d').password).toBe('a@b;c=$d\\e');
  });

  test.each([
    ['Server=h;Databse=d;Uid=u;Pwd=hunter2', /unknown option after its host\. Did you mean "database"/],
    ['Server=h;Uid=u;Pwd=a;hunter2', /holds ; in quotes/],
    ['Server=h;Uid=u;Pwd=a;hunter2=b', /holds ; in quotes/],
    ['Server=h;Uid=u;Pwd=a;hunter2;Database=d', /holds ; in quotes/],
    [`Server=(localdb)\\MSSQLLocalDB;AttachDbFilename=d.mdf`, /LocalDB/],
    ['Server=h;AttachDbFilename=d.mdf;Uid=u;Pwd=hunter2', /unknown option/],
    [`Server=np:\\\\h\\pipe\\sql\\query;${LOGIN}`, /over TCP/],
    [`Server=h,x;${LOGIN}`, /port last/],
    [`Server=h;${LOGIN};Trusted_Connection=True`, /Integrated Security/],
    [`Server=h;${LOGIN};Authentication="Active Directory Default"`, /Entra ID/],
    ['Server=tcp:h,1433;User ID=u;Password={your_password};', /placeholder/],
    ['host=h dbname=d user=u password=hunter2', /lacks a semicolon/],
    [`"Server=h;${LOGIN}"`, /begins with a quote/],
    ['mssql://u;hunter2@h/d', /seems to hold one/],
    ['mssql://u:hunter2@h/d#2', /# as %23/],
    ['postgres://u:hunter2@h/d?dbname=e', /two databases/],
    ['postgres://u:hunter2@h/d?sslmod=disable', /Did you mean "sslmode"/],
  ])('%s is refused, without its password', (text, message) => {
    expect(() => settingsOf(text)).toThrow(message);
    expect(() => settingsOf(text)).not.toThrow('hunter2');
  });
});

test.each(['.env/', '/.env/'])('%s in .gitignore does not cover the file', (line) =>
  expect(missingIgnores(line)).toContain('.env'),
);

describe('.env', () => {
  const folder = fs.mkdtempSync(path.join(tmpdir(), 'procgate-test-'));
  afterAll(() => fs.rmSync(folder, { recursive: true }));
  const read = (text) => {
    fs.writeFileSync(path.join(folder, '.env'), text.replaceAll('NAME', 'PROCGATE_DATABASE_URL'));
    return urlInEnvFile(path.join(folder, '.env'));
  };
  const VALUE = 'Server=h\\north;Pwd="a;$b";Database=d#2';

  test.each([
    `NAME=${VALUE}`,
    `\ufeffNAME="${VALUE}" \r\n`,
    `A=1\n  \n\texport  NAME = '${VALUE}' # "live"\n# NAME=other`,
    `NAME=other\rno setting\rNAME="${VALUE.replaceAll('"', '\\"')}"\rDATABASE_URL=postgres://h/other`,
  ])('%j gives the whole value', (text) => expect(read(text)).toBe(VALUE));

  test('a comment may follow a URL, and an empty value means none', () => {
    expect(read('NAME=postgres://h/d?ssl=true # live')).toBe('postgres://h/d?ssl=true');
    expect(read('NAME= # none\nPROCGATE_DEBUG=1\nNAME_OLD=postgres://h/d')).toBeUndefined();
  });

  test.each([
    'NAME: postgres://h/d',
    '$env:NAME = "postgres://h/d"',
    'set NAME=postgres://h/d',
    '\'NAME="postgres://h/d"\'',
    'procgate_database_url=postgres://h/d',
    'PROCGATE_DB_URL=postgres://h/d',
    'postgres://h/d',
    'Server=h;Database=d',
    'NAME="postgres://h/d',
    'NAME=“postgres://h/d”',
    'NAME=Server=h;Pwd=a #b',
  ])('%s is refused with its line', (line) => expect(() => read(`NAME=\n${line}`)).toThrow(/^\.env:2: /));

  test("Notepad's .env.txt is noticed", () => {
    fs.writeFileSync(path.join(folder, 'other.txt'), '');
    expect(() => urlInEnvFile(path.join(folder, 'other'))).toThrow('.env.txt');
  });
});

describe('a T-SQL script', () => {
  test.each(['GO /* a */', '/* a */ GO', 'go;', '\tGO\u00a0', 'GO--a'])('splits at %j', (go) => {
    const batches = splitBatches(`SELECT [\nGO\n]\r\n${go}\r\nSELECT 2`);
    expect(batches.map(({ line }) => line)).toEqual([1, 5]);
  });

  test.each([
    ['USE [Shop]\nGO\nuse shop', undefined],
    ["SELECT 'USE a', [use] FROM t OPTION (USE HINT('x'), USE PLAN N'y') -- USE b\nagain:\nRETURN", undefined],
    [
      'SELECT 1\nIF 1 = 1 USE /* a */ "Other"; USE Shop',
      { line: 2, problem: expect.stringMatching(/database, Other,/) },
    ],
    ['GO\r\n:setvar Name "x"', { line: 2, problem: expect.stringMatching(/sqlcmd/) }],
    [':r other.sql', { line: 1, problem: expect.stringMatching(/sqlcmd/) }],
  ])('%j meets the obstacle %j', (script, obstacle) => expect(findObstacle(script, 'shop')).toEqual(obstacle));
});

test.each([
  ['version: 1\nname:\u00a0a\ntools: {}', /:2: .*no-break space/],
  ['version: 1\rname: a\r', /:1: .*CR alone/],
  ['version: 1\nname: a\ntools:\n  a: {}\n  "a": {}', /:5: .*"a" comes twice/],
])('the config %j is refused with the cause', (text, message) => expect(() => new ConfigFile(text)).toThrow(message));
