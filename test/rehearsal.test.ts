import { randomUUID } from 'node:crypto';
import { synthesize } from './support/assembly.ts';
import { canRehearse, startAws } from './support/aws.ts';
import { clientOver } from './support/client.ts';
import { direct, liveServers } from './support/databases.ts';
import { fixture } from './support/fixtures.ts';
import { unsignedToken } from './support/issuer.ts';
import { TestProject } from './support/project.ts';

// The synthesized bundles, with their templates' environment, against a real server over TLS.

/** It uses an npm package, and a procedure that is no tool. */
const PROVIDER = `import type { CallContext, DataProvider } from 'procgate/provider';
import { twice } from 'doubling';
export class Sums implements DataProvider {
  async doubled(context: CallContext): Promise<number> {
    const { rows } = await context.transaction(() => context.call('t.switched_off', {}));
    return twice(rows[0]!.n as number);
  }
}`;
const PROVIDER_FILES = {
  'sums.ts': PROVIDER,
  'node_modules/doubling/index.js': 'exports.twice = (n) => 2 * n;',
  'node_modules/doubling/index.d.ts': 'export function twice(n: number): number;',
};

const TENANTS = `  doubled: { method: Sums.doubled, enabled: true }
providers: [sums.ts]
deploy: { instances: { main: {} } }
tenants:
  north: { database: { shared: main } }
  south: { database: { shared: main }, proxy: false, tools: [built] }
`;
const ROTATION_STEPS = ['createSecret', 'setSecret', 'testSecret', 'finishSecret'];

if (!canRehearse || liveServers.length === 0)
  test.todo('the rehearsal needs a live server and the runtime client: see docs/testing.md');

describe.each(canRehearse && liveServers.length > 0 ? liveServers : [{ label: 'nothing' }])(
  'a deploy on $label',
  (target) => {
    if (!target.open) return;
    const name = `r${randomUUID().slice(0, 8)}`;
    const isPostgres = target.engine === 'postgres';
    const tenants = {};
    let [project, aws, scanned, admin, assembly] = [];

    const urlOf = (tenant, login = {}) => Object.assign(new URL(admin), { pathname: `/${name}_${tenant}` }, login).href;
    const asTenant = (tenant, database, sql) => direct(urlOf(database, aws.current(tenants[tenant].secret)), sql);

    function start(stack, part) {
      const definition = assembly.lambda(stack, part);
      // Only the address differs from AWS: there the port is the engine's own.
      const variables = Object.entries(definition.Environment.Variables).map(([key, value]) => [
        key,
        value.replace(/\/\/localhost(?::\d+)?\//, `//localhost:${admin.port}/`),
      ]);
      return aws.deploy(definition, assembly.folderOf(definition), Object.fromEntries(variables));
    }

    async function release(...names) {
      assembly = await synthesize(project, (type, attribute) => {
        if (attribute?.startsWith('Endpoint')) return 'localhost';
        return { ApiEndpoint: 'https://api.example.com', ProviderURL: 'https://pool.example.com' }[attribute];
      });
      for (const tenant of names) {
        const stack = `${name}-${tenant}`;
        const [{ id: secret, GenerateSecretString }] = assembly.all('SecretsManager::Secret', stack);
        if (!aws.secrets.has(secret))
          aws.store(secret, {
            ...JSON.parse(GenerateSecretString.SecretStringTemplate),
            password: `Aa1${randomUUID().replaceAll('-', '')}`,
          });
        const [ResourceProperties] = assembly.all('Custom::ProcgateDatabase', stack);
        const [hook, mcp] = [await start(stack, 'Hook'), await start(stack, 'Mcp')];
        const claims = {
          iss: assembly.output(stack, 'Issuer'),
          aud: assembly.output(stack, 'Audience'),
          sub: 'u1',
          token_use: 'access',
          exp: 2 ** 32,
        };
        const token = unsignedToken(claims);
        const post = async (body) => {
          const reply = await mcp({
            version: '2.0',
            rawPath: '/mcp',
            headers: { host: 'api.example.com', 'content-type': 'application/json', authorization: `Bearer ${token}` },
            requestContext: { stage: '$default', http: { method: 'POST' }, authorizer: { jwt: { claims } } },
            body,
          });
          return new Response(reply.body, { status: reply.statusCode });
        };
        const provision = async (RequestType, before = {}) => {
          const OldResourceProperties = { ...ResourceProperties, ...before };
          await hook({
            RequestType,
            ResourceProperties,
            OldResourceProperties,
            StackId: stack,
            ResponseURL: aws.responseUrl,
          });
          const { Status, Reason } = aws.answers.pop();
          return Reason ?? Status;
        };
        tenants[tenant] = { ...clientOver(post), provision, secret };
      }
    }

    beforeAll(async () => {
      [aws, scanned] = [await startAws(), await target.open()];
      admin = new URL(scanned.adminUrl);
      const { files } = fixture('grants', target.engine);
      const config = files['procgate.yaml']
        .replace('name: grants', `name: ${name}`)
        .replace('t.built,', 't.built, grants: { t.prices: [select] },');
      project = new TestProject({
        url: scanned.url,
        files: { ...files, ...PROVIDER_FILES, 'procgate.yaml': config + TENANTS },
      });
      await project.ok('migrate');
      await project.ok('scan');
      await release('north', 'south');
      const stack = `${name}--shared-main`;
      aws.store(assembly.lambda(stack, 'Provisioner').Environment.Variables.PROCGATE_ADMIN_SECRET, {
        username: decodeURIComponent(admin.username),
        password: decodeURIComponent(admin.password),
      });
      await start(stack, 'Provisioner');
    });

    afterAll(async () => {
      aws?.close();
      await Promise.all([project?.remove(), scanned?.close()]);
      for (const own of Object.keys(tenants).map((tenant) => `${name}_${tenant}`)) {
        const drops = isPostgres
          ? [`DATABASE ${own} WITH (FORCE)`, `ROLE procgate_${own}`]
          : [`DATABASE ${own}`, `LOGIN procgate_${own}`];
        for (const what of drops) await direct(admin.href, `DROP ${what}`).catch(() => {});
      }
    });

    test('provisioning makes each tenant a working endpoint, and can be run twice', async () => {
      const { north, south } = tenants;
      expect([
        await north.provision('Create'),
        await south.provision('Create'),
        await north.provision('Create'),
      ]).toEqual(Array(3).fill('SUCCESS'));
      await direct(urlOf('north'), 'INSERT INTO t.prices VALUES (1), (2)');
      expect((await north.tools()).map((tool) => tool.name)).toEqual(['sealed', 'built', 'doubled']);
      expect(await north.call('doubled')).toEqual({ result: 2 });
      expect(await south.tools()).toHaveLength(1);
      expect(await north.row('sealed', { numbers: [{ n: 5 }] })).toEqual({ n: 1 });
      expect([await north.row('built'), await south.row('built')]).toEqual([{ n: 2 }, { n: 0 }]);
    });

    test("a tenant's login reaches its own tools, and nothing of its neighbour's", async () => {
      expect(await asTenant('north', 'north', 'SELECT n FROM t.prices')).toHaveLength(2);
      await expect(asTenant('north', 'north', 'SELECT n FROM t.wages')).rejects.toThrow(/permission (?:was )?denied/);
      await expect(asTenant('south', 'north', 'SELECT n FROM t.prices')).rejects.toThrow(
        /permission denied for database|Cannot open database|Login failed/,
      );
      if (!isPostgres)
        await expect(asTenant('south', 'south', `SELECT n FROM ${name}_north.t.prices`)).rejects.toThrow(
          /not able to access|permission/,
        );
    });

    test('calls go on after a rotation, each step of which may come twice', async () => {
      const { north } = tenants;
      const [before, rotate] = [aws.current(north.secret), await start(`${name}-north`, 'Rotation')];
      const ClientRequestToken = randomUUID();
      aws.secrets.get(north.secret).set(ClientRequestToken, { stages: ['AWSPENDING'] });
      for (const Step of ROTATION_STEPS.flatMap((step) => [step, step]))
        await rotate({ Step, SecretId: north.secret, ClientRequestToken });
      const after = aws.current(north.secret);
      await expect(direct(urlOf('north', before), 'SELECT 1')).rejects.toThrow(/authentication failed|Login failed/);

      // Without its connection, the function has to notice that the password it holds is old.
      if (isPostgres)
        await direct(
          admin.href,
          `SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE usename = '${after.username}'`,
        );
      else {
        for (const { id } of await direct(
          admin.href,
          `SELECT session_id AS id FROM sys.dm_exec_sessions WHERE login_name = '${after.username}'`,
        ))
          await direct(admin.href, `KILL ${id}`);
      }
      expect(await north.row('built')).toEqual({ n: 2 });
      for (const { password } of [before, after]) expect(aws.log).not.toContain(password);
    });

    test('a release applies new files and revokes a disabled tool, and its rollback grants that again', async () => {
      const previous = tenants.north;
      const callSealed = () => previous.row('sealed', { numbers: [] });
      project.write('sql/002.sql', 'INSERT INTO t.prices VALUES (3)');
      await project.ok('disable', 'sealed');
      await release('north');
      expect(await tenants.north.provision('Update')).toBe('SUCCESS');
      expect(await tenants.north.row('built')).toEqual({ n: 3 });
      await expect(callSealed()).rejects.toThrow(/permission that the server lacks/);
      aws.stackStatus = 'UPDATE_ROLLBACK_IN_PROGRESS';
      expect(await previous.provision('Update')).toBe('SUCCESS');
      expect(await callSealed()).toEqual({ n: 0 });
    });

    test('a deploy does not move a tenant to another home unasked', async () => {
      aws.stackStatus = 'UPDATE_IN_PROGRESS';
      expect(await tenants.north.provision('Update', { host: 'earlier' })).toMatch(
        /leave its data in .* on earlier.*move: true/,
      );
    });

    test('drift fails a deploy but not its rollback, and deleting keeps the data', async () => {
      const { north } = tenants;
      await direct(urlOf('north'), `DROP ${isPostgres ? 'FUNCTION' : 'PROCEDURE'} t.built`);
      aws.stackStatus = 'UPDATE_IN_PROGRESS';
      expect(await north.provision('Update')).toMatch(/drifted from the lock.* built: /);
      aws.stackStatus = 'UPDATE_ROLLBACK_IN_PROGRESS';
      expect([await north.provision('Update'), await north.provision('Delete')]).toEqual(['SUCCESS', 'SUCCESS']);
      expect(await direct(urlOf('north'), 'SELECT n FROM t.prices')).toHaveLength(3);
    });
  },
);
