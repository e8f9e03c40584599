import { Token } from 'aws-cdk-lib';
import type { TenantConfig } from '../shared/registry/config-deploy.ts';
import type { Auth } from '../shared/registry/config.ts';
import type { Issue } from '../shared/registry/errors.ts';
import type { Migration } from '../shared/registry/source.ts';
import { databaseTools, scopesOf, type Tool } from '../shared/registry/tool.ts';
import { ENGINES } from './engines.ts';
import type { Home } from './home.ts';
import { FUNCTION_SECONDS } from './mcp-function.ts';
import { environmentOf } from './secret-access.ts';

/** The function keeps a second in which to cancel the call and say so. */
const MAX_TIMEOUT_SECONDS = FUNCTION_SECONDS - 1;
/** A container holds one connection, and those of the last release keep theirs for a while after a deploy. */
const CONNECTIONS_FOR_EACH_CONTAINER = 2;
const MAX_GATEWAY_AUDIENCES = 50;

const WHOLE_ARN = "must be the secret's whole ARN, which ends in a hyphen and six characters";

interface Surroundings {
  home: Home;
  auth: Partial<Auth> | undefined;
  tools: Tool[];
  migrations: Migration[] | undefined;
  /** The stack's, which is a token unless it has been pinned. */
  region: string;
}

function isWholeArn(secret: string): boolean {
  return Token.isUnresolved(secret) || environmentOf(secret) !== undefined;
}

function* providerIssues({ secrets, outbound, database }: TenantConfig): Generator<Issue> {
  for (const [index, secret] of secrets.entries())
    if (!isWholeArn(secret) || secret.includes('*')) yield { path: ['secrets', index], message: WHOLE_ARN };
  if (outbound.length > 0 && !database.existing)
    yield {
      path: ['outbound'],
      message: "procgate's own network has no way out. Use an existing database, in subnets that have one",
    };
}

function* databaseIssues({ proxy, concurrency, database: { existing } }: TenantConfig, home: Home): Generator<Issue> {
  const direct = 'To connect directly, set "proxy: false" on the tenant';
  const obstacle = ENGINES[home.engine].proxyObstacle(Number.parseInt(home.version));
  if (proxy && obstacle) yield { path: ['database'], message: `${obstacle}. ${direct}` };
  if (proxy && !home.target)
    yield { path: ['database', 'existing'], message: `RDS Proxy needs the "instance" or the "cluster". ${direct}` };
  if (existing && !isWholeArn(existing.adminSecret)) {
    yield { path: ['database', 'existing', 'adminSecret'], message: WHOLE_ARN };
  }
  const fitting = Math.floor((home.connections ?? Infinity) / CONNECTIONS_FOR_EACH_CONTAINER);
  if (concurrency > fitting) {
    const fix = `${fitting > 0 ? `Lower it to ${fitting}, or use` : 'Use'} a larger instance, or one with a lower capacity`;
    yield {
      path: ['concurrency'],
      message: `${concurrency} needs more than this tenant's ${home.connections} connections. ${fix}`,
    };
  }
}

function* provisioningIssues(
  { database: { existing } }: TenantConfig,
  { tools, migrations, region }: Surroundings,
): Generator<Issue> {
  if (!existing && !migrations?.length && databaseTools(tools).length > 0)
    yield {
      path: ['database'],
      message: `this tenant would get a new, empty database, without the procedures that its tools call. To use the database that you have, give the tenant "database: { existing: ... }", as in docs/tenants.md. To have a new one made, put the scripts that create its tables and procedures in sql/`,
    };
  const ofSecret = existing && environmentOf(existing.adminSecret)?.region;
  if (ofSecret && !Token.isUnresolved(region) && region !== ofSecret)
    yield {
      path: ['database', 'existing', 'adminSecret'],
      message: `is in ${ofSecret}, and the tenant's stack is for ${region}. Both must be in the database's region`,
    };
}

function* signInIssues({ cognito }: TenantConfig, auth: Partial<Auth> | undefined, tools: Tool[]): Generator<Issue> {
  if (auth) {
    if (!auth.issuer || !auth.audience)
      yield { path: ['auth'], message: 'needs an issuer and an audience, here or in the project\'s "auth"' };
    else if (!auth.issuer.startsWith('https:'))
      yield {
        path: ['auth'],
        message: `the gateway needs an https issuer, and not ${auth.issuer}. Give the tenant one, or "cognito: {}"`,
      };
    if ((auth.clients?.length ?? 0) >= MAX_GATEWAY_AUDIENCES)
      yield { path: ['auth'], message: `the gateway takes at most ${MAX_GATEWAY_AUDIENCES - 1} clients` };
    return;
  }
  const scopes = scopesOf(tools);
  for (const scope of scopes.filter((name) => name.includes('/') || name === 'mcp')) {
    yield {
      path: [],
      message: `Cognito cannot have the scope "${scope}". Rename it, or give the tenant its own "auth"`,
    };
  }
  for (const [machine, own] of Object.entries(cognito?.machines ?? {})) {
    for (const scope of own.filter((name) => !scopes.includes(name)))
      yield { path: ['cognito', 'machines', machine], message: `none of the tenant's tools has the scope "${scope}"` };
  }
}

/** What synthesis would let through, and a deploy or a call would then fail on. Paths are below the tenant's own. */
export function tenantIssues(settings: TenantConfig, surroundings: Surroundings): Issue[] {
  const { home, auth, tools } = surroundings;
  const slow = tools
    .filter(({ limits }) => limits.timeoutSeconds > MAX_TIMEOUT_SECONDS)
    .map(({ definition }) => definition.name);
  const deadline = `API Gateway gives up after 30 s, so timeoutSeconds can be ${MAX_TIMEOUT_SECONDS} at most. Lower it for ${slow.slice(0, 5).join(', ')}, or in the tenant's "limits"`;
  return [
    ...(slow.length > 0 ? [{ path: ['limits'], message: deadline }] : []),
    ...databaseIssues(settings, home),
    ...provisioningIssues(settings, surroundings),
    ...providerIssues(settings),
    ...signInIssues(settings, auth, tools),
  ];
}
