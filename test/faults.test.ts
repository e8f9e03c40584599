import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { callBody } from './support/client.ts';
import { direct, liveServers } from './support/databases.ts';
import { faultyProxy } from './support/faulty-proxy.ts';
import { fixture } from './support/fixtures.ts';
import { TestProject } from './support/project.ts';

const WRITES = Number(process.env.PROCGATE_TEST_FAULT_WRITES ?? 300);
const SEED = Number(process.env.PROCGATE_TEST_FAULT_SEED ?? 20_270_102);
const AT_ONCE = 24;

if (liveServers.length === 0) test.skip('faults need a live server', () => {});

for (const target of liveServers) {
  describe(`faults between procgate and ${target.label}`, () => {
    let [database, project, proxy, t] = [];
    beforeAll(async () => {
      database = await target.open();
      project = new TestProject({ ...fixture('faults', target.engine), url: database.url });
      await project.ok('migrate');
      await project.ok('scan');
    });
    beforeEach(async () => {
      await direct(database.url, 'DELETE FROM t.writes');
      proxy = await faultyProxy(database.url);
      project.env.PROCGATE_DATABASE_URL = proxy.url;
      t = await project.serve();
    });
    afterEach(async () => {
      proxy.close();
      expect(await t.stop()).toBe(0);
    });
    afterAll(async () => {
      await project.remove();
      await database.close();
    });

    const written = async () => (await direct(database.url, 'SELECT n FROM t.writes ORDER BY n')).map(({ n }) => n);
    const fillPool = () => Promise.all([1, 2, 3].map((n) => t.call('put', { n })));
    const inTds = (data, text) => data.includes(Buffer.from(text, 'utf16le'));
    // The query for its parameters names the procedure too.
    const isCall = (data) => data.includes('"put"') || (inTds(data, '[put]') && !inTds(data, 'all_parameters'));

    /** Gives the answer to the next call this fate. */
    function onNextAnswer(fate) {
      let sent = false;
      proxy.fate = ({ data, toDatabase }) => {
        sent ||= toDatabase && isCall(data);
        if (toDatabase || !sent) return 'pass';
        proxy.fate = () => 'pass';
        return fate;
      };
    }

    test('a restart costs the calls that come while it lasts, and they are known not to have run', async () => {
      await fillPool();
      proxy.refusing = true;
      proxy.cutAll();
      await sleep(100);
      expect(await t.error('put', { n: 4 })).toMatch(/did not run/);
      proxy.refusing = false;
      await t.call('put', { n: 5 });
      expect(await written()).toEqual([1, 2, 3, 5]);
    });

    test('sockets that died silently during a freeze cost no call', async () => {
      await fillPool();
      process.kill(t.pid, 'SIGSTOP');
      proxy.silenceAll();
      await sleep(1200);
      process.kill(t.pid, 'SIGCONT');
      // It waits for the probe of a dead socket, and then for a login.
      await t.call('put_patiently', { n: 4 });
      expect(await written()).toEqual([1, 2, 3, 4]);
    });

    test.each(['cut before', 'cut amid', 'silence', 'garble'])(
      'a call whose answer meets "%s" is unknown, and is not sent again',
      async (fate) => {
        onNextAnswer(fate);
        const connections = proxy.connections();
        expect(await t.error('put', { n: 1 })).toMatch(/outcome is unknown/);
        await t.call('put', { n: 2 });
        expect([await written(), proxy.connections()]).toEqual([[1, 2], connections + 1]);
      },
    );

    (target.engine === 'sqlserver' ? test : test.skip)(
      'calls that come at once share one read of the catalog, or else make another',
      async () => {
        let reads = 0;
        proxy.fate = ({ data }) => (inTds(data, 'all_parameters') ? (++reads === 1 ? 'cut before' : 300) : 'pass');
        const replies = await Promise.all([1, 2, 3, 4, 5, 6].map((n) => t.reply(callBody('put_patiently', { n }))));
        expect([reads, replies.filter(({ result }) => result.isError).length, (await written()).length]).toEqual([
          2, 1, 5,
        ]);
      },
    );

    test('the deadline covers the wait for a connection', async () => {
      proxy.cutAll();
      proxy.fate = () => 'silence';
      await sleep(100);
      expect(await t.error('put_quickly', { n: 1 })).toMatch(/did not run/);
      expect(await written()).toEqual([]);
    });

    test(
      `of ${WRITES} writes through cuts, stalls and delays, none is lost or repeated`,
      async () => {
        const weights = {
          pass: 1860,
          'cut before': 15,
          'cut amid': 15,
          'cut after': 15,
          silence: 4,
          5: 70,
          200: 20,
          4000: 1,
        };
        const fates = fc.oneof(
          ...Object.entries(weights).map(([fate, weight]) => ({
            weight,
            arbitrary: fc.constant(Number(fate) || fate),
          })),
        );
        const script = fc.sample(fc.noBias(fates), { seed: SEED, numRuns: 20_000 });
        let step = 0;
        proxy.fate = () => script[step++ % script.length];

        const outcomes = new Map();
        let next = 0;
        const writer = async () => {
          for (let n = next++; n < WRITES; n = next++) {
            const { result } = await t.reply(callBody('put', { n }));
            const { text } = result.content[0];
            outcomes.set(
              n,
              text === `{"rows":[{"n":${n}}]}`
                ? 'acknowledged'
                : (/outcome is unknown|did not run/.exec(text)?.[0] ?? text),
            );
          }
        };
        await Promise.all(Array.from({ length: AT_ONCE }, writer));
        // What was delayed past its deadline may still arrive.
        await sleep(4500);

        const times = new Map();
        for (const n of await written()) times.set(n, (times.get(n) ?? 0) + 1);
        const tally = {};
        for (const [n, outcome] of outcomes)
          tally[`${outcome}, written ${times.get(n) ?? 0}`] =
            1 + (tally[`${outcome}, written ${times.get(n) ?? 0}`] ?? 0);
        process.stderr.write(`${target.label}, seed ${SEED}: ${JSON.stringify(tally)}\n`);
        const allowed = [
          'acknowledged, written 1',
          'outcome is unknown, written 0',
          'outcome is unknown, written 1',
          'did not run, written 0',
        ];
        expect(Object.keys(tally).filter((outcome) => !allowed.includes(outcome))).toEqual([]);
        // Otherwise the faults were too many, or too few, to show anything.
        expect(tally['acknowledged, written 1']).toBeGreaterThan(WRITES / 2);
        expect(tally['acknowledged, written 1']).toBeLessThan(WRITES);
      },
      60_000 + WRITES * 200,
    );
  });
}
