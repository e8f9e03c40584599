import { Annotations, type CfnResource } from 'aws-cdk-lib';
import { CfnDBInstance, CfnDBParameterGroup, CfnDBSubnetGroup } from 'aws-cdk-lib/aws-rds';
import { Construct } from 'constructs';
import type { InstanceConfig } from '../shared/registry/config-deploy.ts';
import { ProcgateError } from '../shared/registry/errors.ts';
import type { Engine } from '../shared/registry/lock.ts';
import { acknowledge } from './acknowledge.ts';
import { ENGINES, memoryGbOf } from './engines.ts';
import { Firewall } from './firewall.ts';
import { addProvisioner, type Home, type Server } from './home.ts';
import { KEEP_ONCE_DEPLOYED, retainedKey } from './keys.ts';
import type { Placement } from './placement.ts';

const EDITIONS = { express: 'ex', web: 'web', standard: 'se', enterprise: 'ee' };
/** The standard edition's size is not on offer for all the others. */
const SIZES = { express: 't3.small', web: 't3.medium', enterprise: 'm5.xlarge' };
/** The rest is for administrators, provisioning and rotation. */
const TENANTS_PERCENT = 90;
const BACKUP_DAYS = 14;
const STORAGE_GROWTH = 10;

export interface DatabaseInstanceProps extends InstanceConfig {
  engine: Engine;
  network: Placement;
}

/** A new RDS instance, for one tenant or for several. It and all that opens it are kept when its stack is deleted. */
export class DatabaseInstance extends Construct {
  readonly home: Home;

  constructor(scope: Construct, id: string, props: DatabaseInstanceProps) {
    super(scope, id);
    const { engine, network, edition = 'standard', storageGb = 20, capacity = 1 } = props;
    const { port, defaults, logs } = ENGINES[engine];
    const {
      size = engine === 'sqlserver' && edition !== 'standard' ? SIZES[edition] : defaults.size,
      version = defaults.version,
    } = props;
    const mirrors = engine === 'postgres' || edition === 'standard' || edition === 'enterprise';
    const { multiAz = mirrors } = props;
    if (multiAz && !mirrors)
      throw new ProcgateError(
        `${this.node.path}: the ${edition} edition has no multiAz. Leave it out, or use the standard edition.`,
      );
    if (engine === 'sqlserver' && !props.edition)
      Annotations.of(this).addInfoV2(
        'procgate:edition',
        `No "edition" is set, so this is a new SQL Server Standard instance, db.${size}, ${multiAz ? 'with a' : 'with no'} standby. With the defaults that costs over a thousand US dollars a month, and "cdk destroy" keeps it. See docs/cost.md in procgate's package, and set an edition: "express" is the cheapest.`,
      );
    const product = engine === 'postgres' ? 'postgres' : `sqlserver-${EDITIONS[edition]}`;
    const major = Number.parseInt(version);

    const key = retainedKey(this, `Data of ${this.node.path}`);
    const firewall = new Firewall(this, 'Firewall', network.vpcId, 'The database');
    const subnets = new CfnDBSubnetGroup(this, 'Subnets', {
      dbSubnetGroupDescription: 'Isolated subnets',
      subnetIds: network.subnetIds,
    });
    const parameters = new CfnDBParameterGroup(this, 'Parameters', {
      description: 'Refuses connections without TLS',
      family: engine === 'postgres' ? `postgres${major}` : `${product}-${major}.0`,
      parameters: { 'rds.force_ssl': '1' },
    });
    const instance = new CfnDBInstance(this, 'Instance', {
      engine: product,
      engineVersion: version,
      licenseModel: engine === 'sqlserver' ? 'license-included' : undefined,
      dbInstanceClass: `db.${size}`,
      multiAz,
      storageType: 'gp3',
      allocatedStorage: String(storageGb),
      maxAllocatedStorage: storageGb * STORAGE_GROWTH,
      storageEncrypted: true,
      kmsKeyId: key.keyArn,
      masterUsername: 'procgate_admin',
      // RDS rotates it, and keeps it for as long as the instance exists.
      manageMasterUserPassword: true,
      masterUserSecret: { kmsKeyId: key.keyArn },
      dbSubnetGroupName: subnets.ref,
      dbParameterGroupName: parameters.ref,
      vpcSecurityGroups: [firewall.id],
      publiclyAccessible: false,
      backupRetentionPeriod: BACKUP_DAYS,
      copyTagsToSnapshot: true,
      deletionProtection: true,
      enableCloudwatchLogsExports: logs,
    });
    for (const part of [instance, subnets, parameters, firewall.node.findChild('Group') as CfnResource])
      part.applyRemovalPolicy(KEEP_ONCE_DEPLOYED);
    acknowledge(
      instance,
      'RDS11',
      'It is in isolated subnets, and admits only named security groups. Another port would hide it from no one.',
    );
    if (!multiAz)
      acknowledge(instance, 'RDS3', 'The config asks for a single zone, or for an edition that has no standby.');

    const server: Server = {
      engine,
      version,
      placement: network,
      host: instance.attrEndpointAddress,
      port,
      securityGroupId: firewall.id,
    };
    const admin = { secretArn: instance.attrMasterUserSecretSecretArn, keyArn: key.keyArn };
    // By capacity and not by the number of tenants, so that adding one changes no other.
    const connectionsPercent = Math.floor(TENANTS_PERCENT / capacity);
    this.home = {
      ...server,
      target: { dbInstanceIdentifiers: [instance.ref] },
      provisionerArn: addProvisioner(this, server, { admin, createsDatabases: true, key }),
      connectionsPercent,
      connections: Math.floor((ENGINES[engine].maxConnections(memoryGbOf(size)) * connectionsPercent) / 100),
      capacity,
    };
  }
}
