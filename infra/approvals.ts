import { RemovalPolicy } from 'aws-cdk-lib';
import { AttributeType, BillingMode, Table, TableEncryption } from 'aws-cdk-lib/aws-dynamodb';
import type { IKey } from 'aws-cdk-lib/aws-kms';
import type { Construct } from 'constructs';
import { acknowledge } from './acknowledge.ts';

/** Where the approvals of tools with `confirm: true` wait for their answer. */
export function addApprovals(scope: Construct, key: IKey): Table {
  const table = new Table(scope, 'Approvals', {
    partitionKey: { name: 'id', type: AttributeType.STRING },
    timeToLiveAttribute: 'expires',
    billingMode: BillingMode.PAY_PER_REQUEST,
    encryption: TableEncryption.CUSTOMER_MANAGED,
    encryptionKey: key,
    removalPolicy: RemovalPolicy.DESTROY,
  });
  acknowledge(table, 'DDB3', 'An approval lasts five minutes and works once. Restoring one would let it work twice.');
  return table;
}
