import { Aws, CustomResource, Duration } from 'aws-cdk-lib';
import type { IKey } from 'aws-cdk-lib/aws-kms';
import type { Construct } from 'constructs';
import type { Plan, Properties } from '../functions/provision/order.ts';
import { digestOf } from '../shared/project/digest.ts';
import { ProcgateError } from '../shared/registry/errors.ts';
import { ProcgateFunction } from './function.ts';
import type { Home } from './home.ts';
import { grantRead, type Secret } from './secret-access.ts';

const HOOK_SECONDS = 900;
/** A Lambda's request holds 6 MB. */
const MAX_PLAN_BYTES = 6_000_000;

export interface HookProps {
  home: Home;
  key: IKey;
  secret: Secret;
  database: string;
  login: string;
  plan: Plan;
  mayMove: boolean;
}

function megabytes(value: unknown): string {
  return `${(Buffer.byteLength(JSON.stringify(value)) / 1e6).toFixed(1)} MB`;
}

/** Has a deploy provision the tenant's database. What needs the login depends on the resource that this gives. */
export function addHook(scope: Construct, props: HookProps): CustomResource {
  const { home, key, secret, database, login } = props;
  const plan = JSON.stringify(props.plan);
  if (Buffer.byteLength(plan) > MAX_PLAN_BYTES) {
    const { tools, migrations = [] } = props.plan;
    throw new ProcgateError(
      `${scope.node.path}: sql/ takes ${megabytes(migrations)} and ${tools.length} tools take ${megabytes(tools)}, and a deploy can carry 6 MB. Load bulk data another way, or give the tenant fewer "tools".`,
    );
  }
  const hook = new ProcgateFunction(scope, 'Hook', {
    name: 'hook',
    description: 'Has the database provisioned during a deploy',
    files: { 'plan.json': plan },
    environment: { PROCGATE_PROVISIONER: home.provisionerArn },
    timeoutSeconds: HOOK_SECONDS,
    key,
  });
  grantRead(hook, secret);
  hook.allow(['lambda:InvokeFunction'], home.provisionerArn);
  hook.allow(['cloudformation:DescribeStacks'], Aws.STACK_ID);
  const properties: Properties & { login: string } = {
    database,
    secret: secret.secretArn,
    revision: digestOf(plan),
    login,
    host: home.host,
    mayMove: String(props.mayMove),
  };
  const serviceTimeout = Duration.seconds(HOOK_SECONDS + 60);
  return new CustomResource(scope, 'Database', {
    resourceType: 'Custom::ProcgateDatabase',
    serviceToken: hook.function.functionArn,
    serviceTimeout,
    properties: { ...properties },
  });
}
