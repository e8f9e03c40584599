import assert from 'node:assert/strict';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { fileURLToPath } from 'node:url';
import { loginOf, type Database } from './database.ts';
import { AUTH, CLI, makeProject } from './project.ts';
import { scratchFolder } from './scratch.ts';
import { HOST, type Product } from './server.ts';
import type { Result, Row, Work } from './work.ts';

const BUNDLE_HOST = fileURLToPath(new URL('host.js', import.meta.url));
const DEPLOYED_MB = 1024;

/** As in an access token of Cognito's. The signature is the gateway's to check, so this one is filler. */
const TOKEN = [
  { alg: 'RS256', kid: 'bench' },
  {
    iss: AUTH.issuer,
    aud: AUTH.audience,
    sub: '7d8ca528-4931-4254-9273-ea5ee853f271',
    client_id: '1example23456789',
    token_use: 'access',
    scope: 'openid orders.read',
    town: 'Gothenburg',
    iat: Math.floor(Date.now() / 1000),
    exp: Math.floor(Date.now() / 1000) + 86_400,
  },
  's'.repeat(254),
]
  .map((part) => Buffer.from(JSON.stringify(part)).toString('base64url'))
  .join('.');

function rowsOf({ content, structuredContent }: Result): Row[] {
  assert.deepEqual(JSON.parse(content[0]!.text), structuredContent);
  return structuredContent!.rows;
}

export function serve(node: string, database: Database, tools: number): Product {
  return {
    name: '`procgate serve`',
    command: (port) => [node, CLI, 'serve', '--host', HOST, '--port', port],
    cwd: makeProject(database, tools),
    env: { PROCGATE_DATABASE_URL: database.url.href },
    rowsOf,
  };
}

/** The limits that Lambda's bootstrap gives V8 for a function's memory. */
function heapFlags(memoryMb: number): string[] {
  const young = Math.floor(memoryMb / 10);
  return [`--max-semi-space-size=${Math.floor(young / 2)}`, `--max-old-space-size=${memoryMb - young}`];
}

export function bundle(node: string, database: Database, asset: string, memoryMb = DEPLOYED_MB): Product {
  return {
    name: 'the bundle',
    command: (port) => [node, ...heapFlags(memoryMb), BUNDLE_HOST, port],
    cwd: asset,
    env: { LAMBDA_TASK_ROOT: asset, PROCGATE_AUTH: JSON.stringify(AUTH), PROCGATE_DATABASE_URL: database.url.href },
    headers: { authorization: `Bearer ${TOKEN}` },
    unwrap: (reply) => (JSON.parse(reply) as { body: string }).body,
    rowsOf,
  };
}

/** A function that does no work and gives this work's answer, which shows what Node and the host cost by themselves. */
export function emptyFunction({ expected: rows }: Work): string {
  const result = { content: [{ text: JSON.stringify({ rows }) }], structuredContent: { rows } };
  const reply = { statusCode: 200, body: JSON.stringify({ result }) };
  return scratchFolder({ 'index.mjs': `export const handler = async () => (${JSON.stringify(reply)});` });
}

/** The same bundle, with its login in a mock of Secrets Manager on loopback. */
export async function withSecret(product: Product, database: Database): Promise<Product> {
  const secrets = createServer((_request, response) => {
    response.setHeader('content-type', 'application/x-amz-json-1.1');
    response.end(JSON.stringify({ SecretString: JSON.stringify(loginOf(database)) }));
  }).unref();
  await once(secrets.listen(0, HOST), 'listening');
  return {
    ...product,
    name: `${product.name}, with the secret's fetch`,
    env: {
      ...product.env,
      PROCGATE_DATABASE_URL: Object.assign(new URL(database.url), { username: '', password: '' }).href,
      PROCGATE_DATABASE_SECRET: 'bench',
      AWS_ENDPOINT_URL: `http://${HOST}:${(secrets.address() as AddressInfo).port}`,
      AWS_REGION: 'eu-west-1',
      AWS_ACCESS_KEY_ID: 'dummy',
      AWS_SECRET_ACCESS_KEY: 'dummy',
      AWS_SESSION_TOKEN: 'dummy',
      AWS_EC2_METADATA_DISABLED: 'true',
    },
  };
}
