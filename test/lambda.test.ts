import { fork } from 'node:child_process';
import { once } from 'node:events';
import { cpSync } from 'node:fs';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { CreateTableCommand, DynamoDBClient, UpdateItemCommand } from '@aws-sdk/client-dynamodb';
import dynalite from 'dynalite';
import { parse } from 'yaml';
import { bundle } from '../dist/infra/bundles.js';
import { Project } from '../tooling/project/project.ts';
import { callBody, clientOver, confirmedCall, LIST } from './support/client.ts';
import { direct, livePostgres, replayed } from './support/databases.ts';
import { fixture } from './support/fixtures.ts';
import { startIssuer } from './support/issuer.ts';
import { scratchProjects } from './support/project.ts';

const scratch = scratchProjects();
const issuer = await startIssuer();
afterAll(issuer.close);
const TOKEN = issuer.token({ sub: 'u1', scope: 'openid' });
const cleanups = [];
afterEach(async () => {
  for (const cleanup of cleanups.splice(0).reverse()) await cleanup();
});

/** Secrets Manager's GetSecretValue, on loopback. */
async function secretsManager(secret) {
  const requests = [];
  const server = createServer(async (request, response) => {
    requests.push([request.headers['x-amz-target'], (await json(request)).SecretId]);
    response.setHeader('content-type', 'application/x-amz-json-1.1');
    response.end(JSON.stringify({ SecretString: secret() }));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  cleanups.push(() => server.close().closeAllConnections());
  return { requests, endpoint: `http://127.0.0.1:${server.address().port}` };
}

const VERIFIED = {
  http: { method: 'POST' },
  authorizer: { jwt: { claims: { sub: 'u1', iss: issuer.url }, scopes: null } },
};

const RUNTIME = `import { handler } from './index.mjs';
process.on('message', async ({ event, remaining }) => process.send(await handler(event, { getRemainingTimeInMillis: () => remaining })));`;

/** Puts the function's bundle beside a project's registry, and starts it in a process with no node_modules. */
async function container(project, url, secrets, moreEnv = {}) {
  if (!project.read('procgate.yaml').includes('auth:'))
    project.write('procgate.yaml', project.read('procgate.yaml') + issuer.auth());
  const task = scratch({
    files: { 'registry.json': JSON.stringify(new Project(project.folder).compile()), 'runtime.mjs': RUNTIME },
  });
  cpSync(bundle('mcp'), task.folder, { recursive: true });
  const env = {
    LAMBDA_TASK_ROOT: task.folder,
    PROCGATE_DATABASE_URL: Object.assign(new URL(url), { username: '', password: '' }).href,
    PROCGATE_DATABASE_SECRET: 'tenant/login',
    PROCGATE_AUTH: JSON.stringify(parse(project.read('procgate.yaml')).auth),
    AWS_ENDPOINT_URL: secrets.endpoint,
    AWS_REGION: 'eu-west-1',
    AWS_ACCESS_KEY_ID: 'dummy',
    AWS_SECRET_ACCESS_KEY: 'dummy',
    AWS_EC2_METADATA_DISABLED: 'true',
    NODE_NO_WARNINGS: '1',
    ...moreEnv,
  };
  const child = fork(task.path('runtime.mjs'), { env, execArgv: [], stdio: ['ignore', 'pipe', 'inherit', 'ipc'] });
  const crashed = once(child, 'exit').then(([code]) => [{ statusCode: 502, body: `The function exited with ${code}` }]);
  cleanups.push(() => child.kill());
  let log = '';
  child.stdout.on('data', (text) => (log += text));
  const invoke = async (body, { remaining = 30_000, headers = {}, ...more } = {}) => {
    const event = {
      version: '2.0',
      routeKey: 'POST /mcp',
      rawPath: '/mcp',
      headers: {
        host: 'mcp.example.com',
        'content-type': 'application/json',
        authorization: `Bearer ${TOKEN}`,
        ...headers,
      },
      requestContext: { stage: '$default', ...VERIFIED },
      body,
      isBase64Encoded: false,
      ...more,
    };
    child.send({ event, remaining });
    const [response] = await Promise.race([once(child, 'message'), crashed]);
    return new Response(response.body, { status: response.statusCode, headers: response.headers });
  };
  return {
    ...clientOver((body, headers) => invoke(body, { headers })),
    invoke,
    log: () => log,
  };
}

async function shopContainer(secret) {
  const [tape, secrets] = [await replayed('shop'), await secretsManager(() => secret)];
  cleanups.push(tape.close);
  return { tape, secrets, lambda: await container(scratch({ from: 'examples/shop/sqlserver' }), tape.url, secrets) };
}

test('the bundle lists without the database, and fetches its secret once', async () => {
  const { tape, secrets, lambda } = await shopContainer('{"username":"tenant_login","password":"p"}');
  expect(await lambda.tools()).toHaveLength(10);
  expect([secrets.requests, tape.messages]).toEqual([[], []]);

  for (let call = 0; call < 3; call++)
    expect((await lambda.row('order_details', { OrderId: 1001 })).Customer).toBe('Harbour Café');
  expect(secrets.requests).toEqual([['secretsmanager.GetSecretValue', 'tenant/login']]);
  const logins = tape.messages.filter(({ type }) => type === 0x10);
  expect(logins.map(({ payload }) => payload.includes(Buffer.from('tenant_login', 'utf16le')))).toEqual([true]);
});

test('the bundle loads its code pages when a text needs one', async () => {
  const { lambda } = await shopContainer('{}');
  const refusal = (Sku) => lambda.error('restock', { Sku, Quantity: 'x' });
  expect(await refusal('Жук')).toMatch(/Sku: .*cp1252/);
  expect(await refusal('Café €')).toMatch(/^(?![^]*Sku)[^]*Quantity/);
});

test('it reads events as the gateway sends them', async () => {
  const { lambda } = await shopContainer('{}');
  const status = async (body, options) => (await lambda.invoke(body, options)).status;
  expect(await status(Buffer.from(LIST).toString('base64'), { isBase64Encoded: true })).toBe(200);
  expect(await status(LIST, { rawPath: '/live/mcp', requestContext: { stage: 'live', ...VERIFIED } })).toBe(200);
  expect(await status(LIST, { rawPath: '/other' })).toBe(404);
  expect(await status(undefined)).toBe(400);
  expect(await status(LIST, { headers: { origin: 'https://mcp.example.com' } })).toBe(200);
  expect(await status(LIST, { headers: { origin: 'http://localhost' } })).toBe(403);
});

test("it refuses an event that did not come through its authorizer, and checks the token's claims again", async () => {
  const { lambda } = await shopContainer('{}');
  const challenge = async (options) => {
    const response = await lambda.invoke(LIST, options);
    return [response.status, /error_description="([^"]*)"/.exec(response.headers.get('www-authenticate'))?.[1]];
  };
  const bearing = (claims) => ({
    headers: { authorization: `Bearer ${issuer.token({ sub: 'u1', scope: 'openid', ...claims })}` },
  });
  expect(await challenge({ requestContext: { http: { method: 'POST' } } })).toEqual([
    401,
    'The token could not be verified',
  ]);
  expect(await challenge(bearing({ sub: 'u2' }))).toEqual([401, 'The token is not the one that was verified']);
  expect(await challenge(bearing({ aud: 'another' }))).toEqual([401, 'The token is for another audience']);
  expect(await challenge(bearing({ token_use: 'id' }))).toEqual([401, 'The token is not an access token']);
  const open = { rawPath: '/.well-known/oauth-protected-resource/mcp', requestContext: { http: { method: 'GET' } } };
  expect((await (await lambda.invoke(undefined, open)).json()).authorization_servers).toEqual([issuer.url]);
});

test('an approval works once across containers, and not after it has expired', async () => {
  const dynamo = dynalite({ createTableMs: 0 });
  await once(dynamo.listen(0, '127.0.0.1'), 'listening');
  const endpoint = `http://127.0.0.1:${dynamo.address().port}`;
  const client = new DynamoDBClient({
    endpoint,
    region: 'eu-west-1',
    defaultsMode: 'standard',
    credentials: { accessKeyId: 'dummy', secretAccessKey: 'dummy' },
  });
  const [tape, secrets] = [await replayed('shop'), await secretsManager(() => '{"username":"u","password":"p"}')];
  cleanups.push(
    () => dynamo.close(() => {}),
    () => client.destroy(),
    tape.close,
  );
  const TableName = 'approvals';
  await client.send(
    new CreateTableCommand({
      TableName,
      BillingMode: 'PAY_PER_REQUEST',
      KeySchema: [{ AttributeName: 'id', KeyType: 'HASH' }],
      AttributeDefinitions: [{ AttributeName: 'id', AttributeType: 'S' }],
    }),
  );

  const project = scratch({ from: 'examples/shop/sqlserver' });
  project.write(
    'procgate.yaml',
    project.read('procgate.yaml').replace('Shop.OrderDetails', 'Shop.OrderDetails\n    confirm: true'),
  );
  const env = { AWS_ENDPOINT_URL_DYNAMODB: endpoint, PROCGATE_APPROVALS_TABLE: TableName, PROCGATE_TENANT: 'acme' };
  const containers = [
    await container(project, tape.url, secrets, env),
    await container(project, tape.url, secrets, env),
  ];
  const call = async (lambda, state, OrderId = 1001) =>
    (await lambda.reply(...confirmedCall('order_details', { OrderId }, state))).result;

  const { requestState } = await call(containers[0]);
  expect((await call(containers[1], requestState, 1002)).isError).toBe(true);
  const answers = await Promise.all(containers.map((lambda) => call(lambda, requestState)));
  expect(new Set(answers.map(({ isError }) => isError))).toEqual(new Set([true, undefined]));

  const stale = (await call(containers[0])).requestState;
  await client.send(
    new UpdateItemCommand({
      TableName,
      Key: { id: { S: stale } },
      AttributeUpdates: { expires: { Value: { N: '1' } } },
    }),
  );
  expect((await call(containers[1], stale)).content[0].text).toMatch(/did not run.*expired/);
  expect(tape.messages.filter(({ type }) => type === 0x03)).toHaveLength(1);
  expect(JSON.parse(containers[0].log().split('\n')[0])).toMatchObject({
    type: 'audit',
    tenant: 'acme',
    caller: 'u1',
    outcome: 'asked',
  });
});

test('a call is not sent when the invocation has no time left for it', async () => {
  const { tape, lambda } = await shopContainer('{"username":"u","password":"p"}');
  const { result } = await (
    await lambda.invoke(callBody('cancel_order', { OrderId: 1001 }), { remaining: 900 })
  ).json();
  expect(result.content[0].text).toMatch(/did not run/);
  expect(tape.messages.filter(({ type }) => type === 0x03)).toEqual([]);
});

test('a secret that cannot be used is not quoted, and is fetched again', async () => {
  const { secrets, lambda } = await shopContainer('hunter2');
  for (let call = 0; call < 2; call++)
    expect(await lambda.error('order_details', { OrderId: 1001 })).toMatch(/did not run/);
  await lambda.tools();
  expect(secrets.requests).toHaveLength(2);
  expect(lambda.log()).toContain('The secret must be JSON');
  expect(lambda.log()).not.toContain('hunter2');
});

(livePostgres ? test : test.skip)('a rotated password is fetched again, and the call runs once', async () => {
  const database = await livePostgres.open();
  const role = `${new URL(database.url).pathname.slice(1)}_login`;
  cleanups.push(() => direct(database.adminUrl, `DROP ROLE ${role}`), database.close);
  const project = scratch({ ...fixture('behaviours', 'postgres'), url: database.url });
  await project.ok('migrate');
  await project.ok('scan');
  await direct(database.url, `CREATE ROLE ${role} LOGIN SUPERUSER PASSWORD 'first'`);
  let password = 'first';
  const secrets = await secretsManager(() => JSON.stringify({ username: role, password }));
  const lambda = await container(project, database.url, secrets);
  await lambda.call('add_tag', { tag: 'before' });

  password = 'second';
  await direct(
    database.url,
    `ALTER ROLE ${role} PASSWORD 'second'; SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE usename = '${role}'`,
  );
  await lambda.call('add_tag', { tag: 'after' });
  expect(secrets.requests).toHaveLength(2);
  expect(await direct(database.url, 'SELECT tag FROM t.tags ORDER BY 1')).toEqual([
    { tag: 'after' },
    { tag: 'before' },
  ]);
});
