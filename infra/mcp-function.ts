import type { IKey } from 'aws-cdk-lib/aws-kms';
import type { IFunction } from 'aws-cdk-lib/aws-lambda';
import type { Construct } from 'constructs';
import type { TenantConfig } from '../shared/registry/config-deploy.ts';
import type { Auth } from '../shared/registry/config.ts';
import type { Registry } from '../shared/registry/tool.ts';
import type { Access } from './access.ts';
import { addApprovals } from './approvals.ts';
import { ProcgateFunction } from './function.ts';
import type { Home } from './home.ts';
import { grantRead } from './secret-access.ts';

/** API Gateway gives up after 30 seconds. */
export const FUNCTION_SECONDS = 29;

export interface McpFunctionProps {
  name: string;
  settings: TenantConfig;
  registry: Registry;
  /** Their bundled code. */
  providers: string | undefined;
  auth: Auth;
  home: Home;
  access: Access;
  key: IKey;
}

/** The function that serves a tenant's tools, with all that it may reach. */
export function addMcpFunction(scope: Construct, props: McpFunctionProps): IFunction {
  const { name, settings, registry, providers, auth, home, access, key } = props;
  const { firewall, environment } = access.admitFunction(scope);
  const table = registry.tools.some((tool) => tool.confirm) ? addApprovals(scope, key) : undefined;
  const mcp = new ProcgateFunction(scope, 'Mcp', {
    name: 'mcp',
    description: `The MCP endpoint of ${name}`,
    files: { 'registry.json': JSON.stringify(registry), ...(providers && { 'providers.mjs': providers }) },
    timeoutSeconds: FUNCTION_SECONDS,
    concurrency: settings.concurrency,
    key,
    network: { subnetIds: home.placement.subnetIds, firewall },
    environment: {
      ...settings.environment,
      PROCGATE_TENANT: name,
      PROCGATE_AUTH: JSON.stringify(auth),
      ...environment,
      ...(table && { PROCGATE_APPROVALS_TABLE: table.tableName, ...home.placement.route(firewall, 'dynamodb') }),
    },
  });
  grantRead(mcp, access.secret);
  for (const secret of settings.secrets) mcp.allow(['secretsmanager:GetSecretValue'], secret);
  for (const port of settings.outbound) firewall.allowAnywhere(port);
  if (table) {
    mcp.allow(['dynamodb:PutItem', 'dynamodb:DeleteItem'], table.tableArn);
    mcp.allow(['kms:Decrypt'], key.keyArn, { StringLike: { 'kms:ViaService': 'dynamodb.*.amazonaws.com' } });
  }
  // New tools go live only once the database has been checked, and they have their grants.
  mcp.function.node.addDependency(access);
  return mcp.function;
}
