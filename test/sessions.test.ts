import { existsSync, readFileSync } from 'node:fs';
import { direct, liveServers, postgresServers, replayed, liveSqlServer } from './support/databases.ts';
import { fixture } from './support/fixtures.ts';
import { scratchProjects, served } from './support/project.ts';

const scratch = scratchProjects();
const onBabelfish =
  liveSqlServer &&
  (await direct(process.env.PROCGATE_TEST_MSSQL_URL, 'SELECT @@VERSION AS v'))[0].v.includes('Babelfish');

const when = (condition) => (condition ? test : test.skip);

/**
 * So that the peak shows what procgate holds. Otherwise it swings by 100 MB or more, with when V8 collects garbage, and
 * when it optimizes PGlite's WebAssembly.
 */
const serverFlags = ['--max-semi-space-size=1', '--liftoff-only'];

describe.each([...postgresServers, liveSqlServer].filter(Boolean))('sessions on $label', (target) => {
  const t = served(target, undefined, { ...fixture('sessions', target.engine), serverFlags });
  const isMicrosoft = target.engine === 'sqlserver' && !onBabelfish;

  test('nothing passes from one caller to the next', async () => {
    const clean = await t.row('look');
    expect(clean.context).toBeNull();
    expect(await t.row('litter')).toEqual({ session: clean.session });
    // Babelfish's reset keeps session context, so there alone the next caller gets another session.
    const replaced = target.engine === 'sqlserver' && !isMicrosoft;
    expect(await t.row('look')).toEqual({ ...clean, ...(replaced && { session: expect.any(Number) }) });
  });

  when(target.engine === 'sqlserver')('a reset keeps the options that a login turns on', async () => {
    for (let call = 0; call < 2; call++)
      expect(await t.row('look')).toMatchObject({ transactions: 0, nullable_by_default: 'on' });
  });

  test('text is right in every collation', async () => {
    expect(await t.row('scripts')).toEqual({
      japanese: '東京の表',
      chinese: '汉字',
      russian: 'Привет',
      greek: 'αβγ',
      thai: 'ไทย',
    });
  });

  // Babelfish has no other language, and the embedded database no logins.
  when(isMicrosoft || (target.engine === 'postgres' && liveServers.includes(target)))(
    "a procedure runs under its login's own date settings",
    async () => {
      const login = `${new URL(t.database.url).pathname.slice(1)}_de`;
      const [create, drop, expected] = isMicrosoft
        ? [
            `CREATE LOGIN ${login} WITH PASSWORD = 'Only-for-tests-2', DEFAULT_LANGUAGE = Deutsch; CREATE USER ${login}; GRANT EXECUTE TO ${login}`,
            `DROP LOGIN ${login}`,
            { language: 'Deutsch', first_day: 1, parsed: '2024-02-01' },
          ]
        : [
            `CREATE ROLE ${login} LOGIN SUPERUSER PASSWORD 'Only-for-tests-2'; ALTER ROLE ${login} SET DateStyle = 'German, DMY'; ALTER ROLE ${login} SET TimeZone = 'Europe/Berlin'`,
            `DROP ROLE ${login}`,
            { written: '29.02.2024', parsed: '2024-02-01', moment: '2024-07-01T10:00:00Z' },
          ];
      await direct(t.database.url, create);
      const url = Object.assign(new URL(t.database.url), { username: login, password: 'Only-for-tests-2' }).href;
      const files = {
        'procgate.yaml': t.project.read('procgate.yaml'),
        'procgate.lock.json': t.project.read('procgate.lock.json'),
      };
      const server = await scratch({ url, files }).serve();
      const calls = [await server.row('calendar'), await server.row('calendar')];
      await server.stop();
      await direct(t.database.url, drop);
      expect(calls).toEqual([expected, expected]);
    },
  );

  describe('memory', () => {
    const peakMegabytes = () => Number(/VmHWM:\s+(\d+)/.exec(readFileSync(`/proc/${t.pid}/status`, 'utf8'))[1]) / 1024;
    /** Room for garbage that has yet to be collected. Either result, kept even as bytes, would take more. */
    const SLACK_MEGABYTES = 70;

    when(existsSync('/proc/self/status'))('2,000,000 rows take no more than a few', async () => {
      const before = peakMegabytes();
      const { rows, truncated } = await t.call('deluge', { millions: 2 });
      expect([rows.length, truncated]).toEqual([1000, expect.stringContaining('maxRows')]);
      expect(peakMegabytes() - before).toBeLessThan(SLACK_MEGABYTES);
    });

    when(existsSync('/proc/self/status') && target.engine === 'sqlserver')('nor does a value of 100 MB', async () => {
      const before = peakMegabytes();
      expect(await t.call('boulder', { bytes: 100_000_000 })).toEqual({
        rows: [],
        truncated: expect.stringContaining('maxBytes'),
      });
      expect(peakMegabytes() - before).toBeLessThan(SLACK_MEGABYTES);
    });
  });
});

test("on the wire, the login is like that of Microsoft's drivers, and the reset travels with each call", async () => {
  const tape = await replayed('shop');
  const server = await scratch({ from: 'examples/shop/sqlserver', url: tape.url }).serve();
  for (let call = 0; call < 2; call++) await server.row('order_details', { OrderId: 1001 });
  tape.close();
  const ofType = (wanted) => tape.messages.filter(({ type }) => type === wanted);
  const [odbcFlag, languageLength] = [(login) => login[25] & 0x02, (login) => login.readUInt16LE(66)];
  expect(new Set(ofType(0x10).map(({ payload }) => `${odbcFlag(payload)} ${languageLength(payload)}`))).toEqual(
    new Set(['2 0']),
  );
  expect(ofType(0x01).filter(({ payload }) => /\bSET\b/i.test(payload.toString('utf16le')))).toEqual([]);
  expect(ofType(0x03).map(({ reset }) => reset)).toEqual([true, true]);
});
