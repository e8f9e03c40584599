import { Aws, type Environment } from 'aws-cdk-lib';
import { PolicyStatement } from 'aws-cdk-lib/aws-iam';
import type { ProcgateFunction } from './function.ts';

export interface Secret {
  secretArn: string;
  /** Absent for AWS's own key. */
  keyArn?: string;
}

const WHOLE_ARN = /^arn:[^:]+:secretsmanager:([^:]+):(\d{12}):secret:.+-\w{6}$/;

/** The account and region of a secret. Undefined for anything but its whole ARN. */
export function environmentOf(secretArn: string): Environment | undefined {
  const [, region, account] = WHOLE_ARN.exec(secretArn) ?? [];
  return region ? { account, region } : undefined;
}

/** Lets a key be used through Secrets Manager, and in no other way. */
export function viaSecretsManager(): Record<string, unknown> {
  return { StringEquals: { 'kms:ViaService': `secretsmanager.${Aws.REGION}.amazonaws.com` } };
}

export function readSecret({ secretArn, keyArn }: Secret): PolicyStatement[] {
  return [
    new PolicyStatement({ actions: ['secretsmanager:GetSecretValue'], resources: [secretArn] }),
    ...(keyArn
      ? [new PolicyStatement({ actions: ['kms:Decrypt'], resources: [keyArn], conditions: viaSecretsManager() })]
      : []),
  ];
}

export function grantRead(reader: ProcgateFunction, secret: Secret): void {
  for (const statement of readSecret(secret)) reader.function.addToRolePolicy(statement);
}
