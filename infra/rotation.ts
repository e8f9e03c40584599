import { Aws } from 'aws-cdk-lib';
import { ServicePrincipal } from 'aws-cdk-lib/aws-iam';
import type { IKey } from 'aws-cdk-lib/aws-kms';
import { CfnRotationSchedule } from 'aws-cdk-lib/aws-secretsmanager';
import type { Construct } from 'constructs';
import type { Firewall } from './firewall.ts';
import { ProcgateFunction } from './function.ts';
import type { Home } from './home.ts';
import { grantRead, viaSecretsManager, type Secret } from './secret-access.ts';

const ROTATION_SECONDS = 60;
const ROTATION_DAYS = 30;

export interface RotationProps {
  home: Home;
  key: IKey;
  secret: Secret;
  clients: Firewall;
  provisioned: Construct;
  /** With which a function among `clients` reaches the database and Secrets Manager. */
  environment: Record<string, string>;
}

/** Changes the password of a tenant's login on a schedule. */
export function addRotation(scope: Construct, props: RotationProps): ProcgateFunction {
  const { home, key, secret, clients, provisioned, environment } = props;
  const rotation = new ProcgateFunction(scope, 'Rotation', {
    name: 'rotate',
    description: "Changes the password of the tenant's login",
    environment,
    timeoutSeconds: ROTATION_SECONDS,
    key,
    network: { subnetIds: home.placement.subnetIds, firewall: clients },
  });
  grantRead(rotation, secret);
  rotation.allow(
    ['DescribeSecret', 'PutSecretValue', 'UpdateSecretVersionStage'].map((action) => `secretsmanager:${action}`),
    secret.secretArn,
  );
  rotation.allow(['kms:GenerateDataKey'], key.keyArn, viaSecretsManager());
  rotation.function.addPermission('BySecretsManager', {
    principal: new ServicePrincipal('secretsmanager.amazonaws.com'),
    sourceAccount: Aws.ACCOUNT_ID,
  });
  const schedule = new CfnRotationSchedule(scope, 'Schedule', {
    secretId: secret.secretArn,
    rotationLambdaArn: rotation.function.functionArn,
    rotationRules: { automaticallyAfterDays: ROTATION_DAYS },
    rotateImmediatelyOnUpdate: false,
  });
  // Even so, Secrets Manager tries the function at once, and that needs the login.
  schedule.node.addDependency(provisioned, rotation);
  return rotation;
}
