import type { IKey } from 'aws-cdk-lib/aws-kms';
import { Construct } from 'constructs';
import type { ExistingDatabase } from '../shared/registry/config-deploy.ts';
import type { Engine } from '../shared/registry/lock.ts';
import { ENGINES } from './engines.ts';
import { ExistingNetwork } from './existing-network.ts';
import { addProvisioner, type Home, type Server } from './home.ts';

/** A database that someone else runs. All that is added outside it is rules in its security group. */
export class ExistingHome extends Construct {
  readonly home: Home;

  constructor(
    scope: Construct,
    id: string,
    { engine, key, existing }: { engine: Engine; key: IKey; existing: ExistingDatabase },
  ) {
    super(scope, id);
    const { version, host, port = ENGINES[engine].port, instance, cluster, connectionsPercent } = existing;
    const server: Server = {
      engine,
      version,
      host,
      port,
      securityGroupId: existing.securityGroup,
      placement: new ExistingNetwork(this, 'Network', existing),
    };
    const admin = { secretArn: existing.adminSecret, keyArn: existing.adminSecretKey };
    this.home = {
      ...server,
      target: instance
        ? { dbInstanceIdentifiers: [instance] }
        : cluster
          ? { dbClusterIdentifiers: [cluster] }
          : undefined,
      provisionerArn: addProvisioner(this, server, { admin, createsDatabases: false, key }),
      connectionsPercent,
      connections: undefined,
      capacity: 1,
    };
  }
}
