import { CfnSecret } from 'aws-cdk-lib/aws-secretsmanager';
import { Construct } from 'constructs';
import { ENGINES } from './engines.ts';
import { Firewall } from './firewall.ts';
import { TRUST_RDS, type ProcgateFunction } from './function.ts';
import { directUrl } from './home.ts';
import { addHook, type HookProps } from './hook.ts';
import { addProxy } from './proxy.ts';
import { addRotation } from './rotation.ts';
import type { Secret } from './secret-access.ts';

export interface AccessProps extends Omit<HookProps, 'secret'> {
  /** Absent for a direct connection. */
  proxyName: string | undefined;
}

/** A tenant's way into its database: the login, its grants and rotation, and the proxy. */
export class Access extends Construct {
  readonly secret: Secret;
  readonly rotation: ProcgateFunction;
  readonly #props: AccessProps;
  /** The one group of the tenant's that the database admits, which keeps 30 tenants within its 60 rules. */
  readonly #clients: Firewall;
  /** The environment of a function in that group. */
  readonly #direct: Record<string, string>;
  readonly #proxyHost: string | undefined;

  constructor(scope: Construct, id: string, props: AccessProps) {
    super(scope, id);
    const { home, key, database, login, proxyName } = props;
    this.#props = props;
    const secretArn = new CfnSecret(this, 'Secret', {
      description: `The database login ${login}`,
      kmsKeyId: key.keyArn,
      generateSecretString: {
        secretStringTemplate: JSON.stringify({ username: login }),
        generateStringKey: 'password',
        passwordLength: 40,
        excludePunctuation: true,
      },
    }).ref;
    const secret = (this.secret = { secretArn, keyArn: key.keyArn });
    const clients = new Firewall(
      this,
      'Clients',
      home.placement.vpcId,
      'What connects to the database for this tenant',
    );
    clients.connectTo('Database', home.securityGroupId, home.port);
    this.#clients = clients;
    this.#direct = {
      PROCGATE_DATABASE_URL: directUrl(home, database),
      ...TRUST_RDS,
      ...home.placement.route(clients, 'secretsmanager'),
    };
    const provisioned = addHook(this, { ...props, secret });
    this.rotation = addRotation(this, { home, key, secret, clients, provisioned, environment: this.#direct });
    this.#proxyHost = proxyName && addProxy(this, { name: proxyName, home, secret, clients, provisioned });
  }

  /** The group and the environment with which a function reaches the database, and its secret. */
  admitFunction(scope: Construct): { firewall: Firewall; environment: Record<string, string> } {
    const { home, database } = this.#props;
    const secret = { PROCGATE_DATABASE_SECRET: this.secret.secretArn };
    if (!this.#proxyHost) return { firewall: this.#clients, environment: { ...this.#direct, ...secret } };
    const { port, url } = ENGINES[home.engine];
    const firewall = new Firewall(scope, 'Firewall', home.placement.vpcId, 'The MCP function');
    firewall.connectTo('Proxy', this.#clients.id, port);
    const environment = {
      PROCGATE_DATABASE_URL: url(this.#proxyHost, encodeURIComponent(database)),
      ...secret,
      ...home.placement.route(firewall, 'secretsmanager'),
    };
    return { firewall, environment };
  }
}
