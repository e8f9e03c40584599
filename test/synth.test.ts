import { execFile } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { promisify } from 'node:util';
import { readAssembly, synthesize } from './support/assembly.ts';
import { inRepository } from './support/project.ts';
import { EVERY_LAYOUT, EXISTING, shopWith } from './support/tenants.ts';

const run = promisify(execFile);
const OFFLINE = {
  PATH: process.env.PATH,
  AWS_ENDPOINT_URL: 'http://127.0.0.1:9',
  AWS_ACCESS_KEY_ID: 'dummy',
  AWS_SECRET_ACCESS_KEY: 'dummy',
  AWS_MAX_ATTEMPTS: '1',
  AWS_EC2_METADATA_DISABLED: 'true',
  CDK_DISABLE_CLI_TELEMETRY: 'true',
};
const projects = [];
const shop = (...args) => projects[projects.push(shopWith(...args)) - 1];
afterAll(() => Promise.all(projects.map((project) => project.remove())));

/** Runs a team's own CDK app, with procgate installed beside it. */
async function ownApp(project, code) {
  mkdirSync(project.path('node_modules'));
  symlinkSync(inRepository(''), project.path('node_modules/procgate'));
  for (const name of ['aws-cdk-lib', 'cdk-nag'])
    symlinkSync(inRepository(`node_modules/${name}`), project.path(`node_modules/${name}`));
  project.write(
    'app.mjs',
    `import { App, Stack, Validations } from 'aws-cdk-lib';
    import { AwsSolutionsChecks } from 'cdk-nag';
    import { addStacks, DatabaseInstance, Network, ProcgateProject, Tenant } from 'procgate/cdk';
    const [app, project] = [new App({ outdir: 'cdk.out' }), new ProcgateProject('.')];
    Validations.of(app).addPlugins(new AwsSolutionsChecks(app));
    ${code};
    app.synth();`,
  );
  const {
    stdout,
    stderr,
    code: status = 0,
  } = await run(process.execPath, ['app.mjs'], { cwd: project.folder, env: OFFLINE }).catch((error) => error);
  return { status, said: stdout + stderr };
}

test("cdk synth at the repository's root gives the shop for two tenants on SQL Server", async () => {
  const out = shop('');
  const { stderr } = await run(
    inRepository('node_modules/.bin/cdk'),
    ['synth', '--strict', '--output', out.path('cdk.out')],
    {
      cwd: inRepository(''),
      env: { ...OFFLINE, HOME: out.folder },
    },
  );
  expect(stderr).toContain('Successfully synthesized');
  expect(stderr).toMatch(/SQL Server Standard instance, db\.m5\.large, with a standby.*docs\/cost\.md/);
  const { templates, all, lambda, folderOf, output } = readAssembly(out);
  expect(Object.keys(templates)).toEqual(['shop--network', 'shop--shared-main', 'shop-north', 'shop-south']);
  expect(all('RDS::DBInstance')).toMatchObject([{ Engine: 'sqlserver-se' }]);
  expect(all('RDS::DBProxy')).toMatchObject([{ RequireTLS: true }, { RequireTLS: true }]);
  expect(all('DynamoDB::Table')).toEqual([]);
  expect(output('shop-north', 'Url')).toMatch(/ApiEndpoint\/mcp$/);
  const mcp = lambda('shop-south', 'Mcp');
  expect(mcp).toMatchObject({ Runtime: 'nodejs24.x', Architectures: ['arm64'], ReservedConcurrentExecutions: 10 });
  const { tools } = JSON.parse(out.read(`${folderOf(mcp).slice(out.folder.length)}/registry.json`));
  expect(tools.map(({ limits }) => limits.callsPerMinute)).toEqual([120, 120, 120, 120]);
});

describe('with a tenant of each layout', () => {
  const project = shop(EVERY_LAYOUT);
  let assembly;
  beforeAll(async () => (assembly = await synthesize(project)));

  // Changing one of these ids would make CloudFormation replace the resource with an empty one.
  test('what holds data, or opens it, keeps its logical id and outlives its stack', () => {
    const lasting = assembly.resources.filter(({ type }) =>
      /DBInstance|DBSubnetGroup|KMS::Key|UserPool$|EC2::VPC$|EC2::Subnet$/.test(type),
    );
    expect(lasting.map(({ id }) => id)).toMatchInlineSnapshot(`
[
  "«shop--network/NetworkVpc7FB7348F»",
  "«shop--network/NetworkVpcIsolatedSubnet1Subnet0400477E»",
  "«shop--network/NetworkVpcIsolatedSubnet2SubnetF65B365A»",
  "«shop--network/NetworkKey1D162FA0»",
  "«shop--shared-main/DatabaseKey5E5D9547»",
  "«shop--shared-main/DatabaseSubnets56F17B9A»",
  "«shop--shared-main/DatabaseInstance02E622FB»",
  "«shop-east--data/DatabaseKey5E5D9547»",
  "«shop-east--data/DatabaseSubnets56F17B9A»",
  "«shop-east--data/DatabaseInstance02E622FB»",
  "«shop-east/TenantKey4122C8DB»",
  "«shop-north/TenantKey4122C8DB»",
  "«shop-north/TenantSignInUsers8EABE4AB»",
  "«shop-south/TenantKey4122C8DB»",
  "«shop-west/TenantKey4122C8DB»",
]
`);
    expect(lasting.filter(({ kept }) => !kept)).toEqual([]);
    expect(assembly.all('RDS::DBInstance')).toMatchObject(
      Array(2).fill({ DeletionProtection: true, StorageEncrypted: true }),
    );
  });

  test('an existing database gets no migrations, and no new database', () => {
    const planOf = (stack) =>
      JSON.parse(
        project.read(`${assembly.folderOf(assembly.lambda(stack, 'Hook')).slice(project.folder.length)}/plan.json`),
      );
    expect(planOf('shop-west').migrations).toBeUndefined();
    expect(planOf('shop-east').migrations.length).toBeGreaterThan(0);
    expect(assembly.lambda('shop-west', 'Provisioner').Environment.Variables.PROCGATE_CREATES_DATABASES).toBe('false');
  });

  test("an existing database's stack is for the account and region of its secret, and needs no look-up", () => {
    const { artifacts, missing } = JSON.parse(project.read('cdk.out/manifest.json'));
    expect([artifacts['shop-west'].environment, artifacts['shop-east'].environment, missing]).toEqual([
      'aws://111122223333/eu-west-1',
      'aws://unknown-account/unknown-region',
      undefined,
    ]);
  });

  test('a provider is bundled without the compiler, and gets the route and the secret that its tenant names', () => {
    const mcp = assembly.lambda('shop-west', 'Mcp');
    const code = readdirSync(assembly.folderOf(mcp))
      .map((file) => readFileSync(`${assembly.folderOf(mcp)}/${file}`, 'utf8'))
      .join();
    expect([/You have no order/.test(code), /createSourceFile/.test(code), code.includes(project.folder)]).toEqual([
      true,
      false,
      false,
    ]);
    expect(mcp.Environment.Variables.RATES).toBe('rates');
    const anywhere = assembly.all('EC2::SecurityGroupEgress', 'shop-west').filter(({ CidrIp }) => CidrIp);
    expect(anywhere).toMatchObject(
      [443, 8443].map((FromPort) => ({ FromPort, GroupId: mcp.VpcConfig.SecurityGroupIds[0] })),
    );
    const readers = assembly.all('IAM::Policy').filter((policy) => JSON.stringify(policy).includes('rates-AbCdEf'));
    expect(readers.map(({ id }) => id)).toEqual([expect.stringMatching(/west.*Mcp/)]);
  });

  test('tenants with the same tools share one bundle, and carry their tags', () => {
    expect(
      new Set(['north', 'south', 'east'].map((tenant) => assembly.lambda(`shop-${tenant}`, 'Mcp').Code.S3Key)).size,
    ).toBe(1);
    expect(readdirSync(project.path('cdk.out')).filter((name) => name.startsWith('asset.'))).toHaveLength(6);
    expect(assembly.lambda('shop-east', 'Mcp').Tags).toEqual(
      expect.arrayContaining([
        { Key: 'cost-centre', Value: '42' },
        { Key: 'procgate:tenant', Value: 'east' },
      ]),
    );
    expect(assembly.output('shop-east', 'Url')).toBe('https://mcp.example.com/mcp');
  });

  test("Cognito's trigger gives a user the claims that an administrator set, and only the scopes of their groups", async () => {
    const trigger = assembly.lambda('shop-north', 'Claims');
    const event = (groupsToOverride) => ({
      request: {
        userAttributes: { 'custom:claims': '{"customer_id":9007199254740993,"admin":true}' },
        groupConfiguration: { groupsToOverride },
        scopes: ['openid', 'https://api.example.com/mcp/orders.read'],
      },
    });
    const code = `const { handler } = await import(process.argv[1]);
      for (const event of ${JSON.stringify([event([]), event(['orders.read'])])})
        console.log(JSON.stringify((await handler(event)).response.claimsAndScopeOverrideDetails.accessTokenGeneration));`;
    const { stdout } = await run(
      process.execPath,
      ['--input-type=module', '-e', code, `${assembly.folderOf(trigger)}/index.mjs`],
      { env: trigger.Environment.Variables },
    );
    const claimsToAddOrOverride = { customer_id: '9007199254740993' };
    expect(
      stdout
        .trim()
        .split('\n')
        .map((line) => JSON.parse(line)),
    ).toEqual([
      { claimsToAddOrOverride, scopesToSuppress: ['https://api.example.com/mcp/orders.read'] },
      { claimsToAddOrOverride, scopesToSuppress: [] },
    ]);
    expect(assembly.all('Cognito::UserPoolClient', 'shop-north')[0].WriteAttributes).toEqual(['locale']);
  });

  test("adding tenants changes no other stack's template", async () => {
    const more = await synthesize(
      shop(
        EVERY_LAYOUT.replace(
          'tenants:',
          'tenants:\n  first: { database: { shared: main }, cognito: {} }\n  second: { cognito: {}, database: { dedicated: { edition: express } } }',
        ),
      ),
    );
    const { 'shop-first': first, 'shop-second': second, 'shop-second--data': data, ...others } = more.templates;
    expect([first, second, data]).not.toContain(undefined);
    expect(others).toEqual(assembly.templates);
  });
});

describe("cdk-nag's AwsSolutions pack", () => {
  test('passes on every layout', async () => {
    expect(await ownApp(shop(EVERY_LAYOUT), 'addStacks(app, project)')).toMatchObject({
      status: 0,
      said: expect.not.stringContaining('AwsSolutions-'),
    });
  });

  test("passes on the constructs, on PostgreSQL in a team's own stack, and finds the team's own fault", async () => {
    const project = shop('tenants: { a: {}, b: {} }', 'postgres');
    const { status, said } = await ownApp(
      project,
      `const stack = new Stack(app, 'Ours');
      const instance = new DatabaseInstance(stack, 'Data', { engine: 'postgres', network: new Network(stack, 'Network'), capacity: 2, multiAz: false });
      for (const tenant of ['a', 'b']) new Tenant(stack, tenant, { project, tenant, instance });
      new (await import('aws-cdk-lib/aws-sns')).Topic(stack, 'Careless')`,
    );
    expect([status, [...new Set(said.match(/AwsSolutions-\w+/g))]]).toEqual([1, ['AwsSolutions-SNS3']]);
    expect(readAssembly(project).all('RDS::DBProxy')).toMatchObject(Array(2).fill({ EngineFamily: 'POSTGRESQL' }));
  });
});

const OWN_AUTH = 'auth: { issuer: "https://login.example.com", audience: shop }\n';
const existing = (from = '', to = '') => `{ database: { existing: { ${EXISTING.replace(from, to)} } } }`;

test("a resource that is not the endpoint's URL gets a warning, and an edition that was chosen gets no remark", async () => {
  const domain = (name) =>
    `domain: { name: ${name}, certificate: "arn:aws:acm:eu-west-1:111122223333:certificate/0a1b" }`;
  const tenant = (name, more = '') =>
    `${name}: { database: { shared: main }, auth: { audience: ${name}, resource: "https://a.example.com/mcp" }, ${more} }`;
  const project = shop(`${OWN_AUTH}deploy: { instances: { main: { edition: standard } } }
tenants: { ${tenant('same', domain('a.example.com'))}, ${tenant('other', domain('b.example.com'))}, ${tenant('none')} }`);
  const { status, said } = await ownApp(
    project,
    `addStacks(app, project);
    for (const { node } of app.node.findAll())
      for (const { type, data } of node.metadata) if (/warning|info/.test(type)) console.log('>', node.path, data)`,
  );
  expect([status, said.match(/^> .*/gm)]).toEqual([
    0,
    [
      expect.stringMatching(/shop-other.*auth\.resource.*be at https:\/\/b\.example\.com\/mcp/),
      expect.stringMatching(/shop-none.*auth\.resource.*API Gateway's own/),
    ],
  ]);
});

test("a team's own region is refused for a database in another", async () => {
  const project = shop(`tenants: { a: ${existing()} }`);
  expect(await ownApp(project, "addStacks(app, project, { env: { region: 'us-east-1' } })")).toMatchObject({
    status: 1,
    said: expect.stringMatching(/adminSecret: is in eu-west-1, and the tenant's stack is for us-east-1/),
  });
});

test.each([
  ['no tenant', '', /nothing to deploy/],
  ['a bad name', 'tenants: { Acme_Ltd: {} }', /procgate\.yaml:4.*lower-case letters/s],
  ['too many proxies', 'deploy: { proxyQuota: 1 }\ntenants: { a: {}, b: {} }', /tenants\.b.*quota of 1.*proxy: false/s],
  ['a way out of a network that has none', 'tenants: { a: { outbound: [443] } }', /no way out/],
  ['a long deadline', 'limits: { timeoutSeconds: 29 }\ntenants: { a: {} }', /28 at most/],
  [
    'a large environment',
    `${OWN_AUTH}tenants: { a: { auth: { require: { org: ${'x'.repeat(4000)} } } } }`,
    /allows 4096\. PROCGATE_AUTH/,
  ],
  ['SQL Server 2022 behind a proxy', `tenants: { a: ${existing('15.00', '16.00')} }`, /not 2022.*proxy: false/],
  ['shared tokens', `${OWN_AUTH}tenants: { a: {}, b: {} }`, /b and a would accept each other's tokens/],
  ['a shared database', `tenants: { a: ${existing()}, b: ${existing()} }`, /a has the same database/],
  [
    'a shared database under two names',
    `tenants: { a: ${existing()}, b: ${existing('erp.example', 'alias.example')} }`,
    /a has the same database/,
  ],
  ['the ids of zones', 'deploy: { zones: [use1-az1, use1-az2] }\ntenants: { a: {} }', /zone's name/],
  [
    'a size that the edition lacks',
    'tenants: { a: { database: { dedicated: { edition: express, size: m5.large } } } }',
    /AWS would refuse/,
  ],
  ['half an auth', 'tenants: { a: { auth: { audience: a } } }', /needs an issuer and an audience/],
  ['more concurrency than connections', 'tenants: { a: { concurrency: 20000 } }', /Lower it to/],
])('synthesis refuses %s, with the fix', async (_, config, message) => {
  const project = shop(config);
  project.env.CDK_OUTDIR = project.path('cdk.out');
  expect(await project.fails('synth')).toMatch(message);
});
