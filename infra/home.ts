import type { IKey } from 'aws-cdk-lib/aws-kms';
import type { IConstruct } from 'constructs';
import type { Engine } from '../shared/registry/lock.ts';
import { ENGINES } from './engines.ts';
import { Firewall } from './firewall.ts';
import { ProcgateFunction, TRUST_RDS } from './function.ts';
import type { Placement } from './placement.ts';
import { grantRead, type Secret } from './secret-access.ts';

/** The hook has a minute more, in which to report that this ran out. */
const PROVISION_SECONDS = 840;

/** A database server, as its tenants need to know it. */
export interface Server {
  engine: Engine;
  version: string;
  placement: Placement;
  host: string;
  port: number;
  securityGroupId: string;
}

/** Where a tenant's data lives. */
export interface Home extends Server {
  /** What RDS Proxy connects to. Absent for a server that is not in RDS. */
  target: { dbInstanceIdentifiers: string[] } | { dbClusterIdentifiers: string[] } | undefined;
  provisionerArn: string;
  /** The share of the server's connections that one tenant may use. */
  connectionsPercent: number;
  /** That share as a number, where the server's size is known. */
  connections: number | undefined;
  /** How many tenants it may hold. */
  capacity: number;
}

export function directUrl({ engine, host, port }: Server, database: string): string {
  return ENGINES[engine].url(`${host}:${port}`, encodeURIComponent(database));
}

/** One for each server, and kept with it, so that no tenant's role can read the administrator's secret. Gives its ARN. */
export function addProvisioner(
  scope: IConstruct,
  server: Server,
  { admin, createsDatabases, key }: { admin: Secret; createsDatabases: boolean; key: IKey },
): string {
  const { placement, engine, securityGroupId, port } = server;
  const firewall = new Firewall(scope, 'ProvisionerFirewall', placement.vpcId, 'The provisioner');
  firewall.connectTo('Database', securityGroupId, port);
  const provisioner = new ProcgateFunction(scope, 'Provisioner', {
    name: 'provision',
    description: "Creates, migrates and checks a tenant's database, and sets its grants",
    timeoutSeconds: PROVISION_SECONDS,
    key,
    network: { subnetIds: placement.subnetIds, firewall },
    environment: {
      PROCGATE_SERVER_URL: directUrl(server, ENGINES[engine].firstDatabase),
      PROCGATE_ADMIN_SECRET: admin.secretArn,
      PROCGATE_CREATES_DATABASES: String(createsDatabases),
      ...TRUST_RDS,
      ...placement.route(firewall, 'secretsmanager'),
    },
  });
  grantRead(provisioner, admin);
  return provisioner.function.functionArn;
}
