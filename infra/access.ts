import { Aws, CustomResource, Duration } from 'aws-cdk-lib';
import { PolicyDocument, Role, ServicePrincipal } from 'aws-cdk-lib/aws-iam';
import type { IKey } from 'aws-cdk-lib/aws-kms';
import { CfnDBProxy, CfnDBProxyTargetGroup } from 'aws-cdk-lib/aws-rds';
import { CfnRotationSchedule, CfnSecret } from 'aws-cdk-lib/aws-secretsmanager';
import { Construct } from 'constructs';
import type { Plan, Properties } from '../functions/provision/order.ts';
import { ProcgateError } from '../shared/registry/errors.ts';
import { digestOf } from './bundles.ts';
import { ENGINES } from './engines.ts';
import { Firewall } from './firewall.ts';
import { ProcgateFunction, TRUST_RDS } from './function.ts';
import { directUrl, type Home } from './home.ts';
import { readSecret, viaSecretsManager } from './secret-access.ts';

const HOOK_SECONDS = 900;
const ROTATION_SECONDS = 60;
const ROTATION_DAYS = 30;
/** The default of 120 would outlast the gateway's 30. */
const BORROW_SECONDS = 5;
const IDLE_CLIENT_SECONDS = 300;
/** A Lambda's request holds 6 MB. */
const MAX_PLAN_BYTES = 6_000_000;

function megabytes(value: unknown): string {
  return `${(Buffer.byteLength(JSON.stringify(value)) / 1e6).toFixed(1)} MB`;
}

export interface AccessProps {
  home: Home;
  key: IKey;
  database: string;
  login: string;
  plan: Plan;
  mayMove: boolean;
  /** Absent for a direct connection. */
  proxyName: string | undefined;
}

/** A tenant's way into its database: the login, its grants and rotation, and the proxy. */
export class Access extends Construct {
  readonly secretArn: string;
  readonly rotation: ProcgateFunction;
  readonly #props: AccessProps;
  /** The one group of the tenant's that the database admits, which keeps 30 tenants within its 60 rules. */
  readonly #clients: Firewall;
  readonly #toSecrets: Record<string, string>;
  readonly #proxyHost: string | undefined;

  constructor(scope: Construct, id: string, props: AccessProps) {
    super(scope, id);
    const { home, key, login, proxyName } = props;
    this.#props = props;
    this.secretArn = new CfnSecret(this, 'Secret', {
      description: `The database login ${login}`,
      kmsKeyId: key.keyArn,
      generateSecretString: {
        secretStringTemplate: JSON.stringify({ username: login }),
        generateStringKey: 'password',
        passwordLength: 40,
        excludePunctuation: true,
      },
    }).ref;
    this.#clients = new Firewall(
      this,
      'Clients',
      home.placement.vpcId,
      'What connects to the database for this tenant',
    );
    this.#clients.connectTo('Database', home.securityGroupId, home.port);
    this.#toSecrets = home.placement.route(this.#clients, 'secretsmanager');
    const provisioned = this.#provision();
    this.rotation = this.#rotate(provisioned);
    this.#proxyHost = proxyName && this.#proxy(proxyName, provisioned);
  }

  grantRead(reader: ProcgateFunction): void {
    for (const statement of readSecret(this.secretArn, this.#props.key.keyArn))
      reader.function.addToRolePolicy(statement);
  }

  /** The group and the environment with which a function reaches the database, and its secret. */
  admitFunction(scope: Construct): { firewall: Firewall; environment: Record<string, string> } {
    const { home, database } = this.#props;
    const secret = { PROCGATE_DATABASE_SECRET: this.secretArn };
    if (!this.#proxyHost) {
      return {
        firewall: this.#clients,
        environment: { PROCGATE_DATABASE_URL: directUrl(home, database), ...secret, ...TRUST_RDS, ...this.#toSecrets },
      };
    }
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

  #provision(): CustomResource {
    const { home, key, database, login } = this.#props;
    const plan = JSON.stringify(this.#props.plan);
    if (Buffer.byteLength(plan) > MAX_PLAN_BYTES) {
      const { tools, migrations = [] } = this.#props.plan;
      throw new ProcgateError(
        `${this.node.path}: sql/ takes ${megabytes(migrations)} and ${tools.length} tools take ${megabytes(tools)}, and a deploy can carry 6 MB. Load bulk data another way, or give the tenant fewer "tools".`,
      );
    }
    const hook = new ProcgateFunction(this, 'Hook', {
      name: 'hook',
      description: 'Has the database provisioned during a deploy',
      files: { 'plan.json': plan },
      environment: { PROCGATE_PROVISIONER: home.provisionerArn },
      timeoutSeconds: HOOK_SECONDS,
      key,
    });
    this.grantRead(hook);
    hook.allow(['lambda:InvokeFunction'], home.provisionerArn);
    hook.allow(['cloudformation:DescribeStacks'], Aws.STACK_ID);
    const properties: Properties & { login: string } = {
      database,
      secret: this.secretArn,
      revision: digestOf(plan),
      login,
      host: home.host,
      mayMove: String(this.#props.mayMove),
    };
    const serviceTimeout = Duration.seconds(HOOK_SECONDS + 60);
    return new CustomResource(this, 'Database', {
      resourceType: 'Custom::ProcgateDatabase',
      serviceToken: hook.function.functionArn,
      serviceTimeout,
      properties: { ...properties },
    });
  }

  #rotate(provisioned: CustomResource): ProcgateFunction {
    const { home, key, database } = this.#props;
    const rotation = new ProcgateFunction(this, 'Rotation', {
      name: 'rotate',
      description: "Changes the password of the tenant's login",
      environment: { PROCGATE_DATABASE_URL: directUrl(home, database), ...TRUST_RDS, ...this.#toSecrets },
      timeoutSeconds: ROTATION_SECONDS,
      key,
      network: { subnetIds: home.placement.subnetIds, firewall: this.#clients },
    });
    this.grantRead(rotation);
    rotation.allow(
      ['DescribeSecret', 'PutSecretValue', 'UpdateSecretVersionStage'].map((action) => `secretsmanager:${action}`),
      this.secretArn,
    );
    rotation.allow(['kms:GenerateDataKey'], key.keyArn, viaSecretsManager());
    rotation.function.addPermission('BySecretsManager', {
      principal: new ServicePrincipal('secretsmanager.amazonaws.com'),
      sourceAccount: Aws.ACCOUNT_ID,
    });
    const schedule = new CfnRotationSchedule(this, 'Schedule', {
      secretId: this.secretArn,
      rotationLambdaArn: rotation.function.functionArn,
      rotationRules: { automaticallyAfterDays: ROTATION_DAYS },
      rotateImmediatelyOnUpdate: false,
    });
    // Even so, Secrets Manager tries the function at once, and that needs the login.
    schedule.node.addDependency(provisioned, rotation);
    return rotation;
  }

  #proxy(dbProxyName: string, provisioned: CustomResource): string {
    const { home, key } = this.#props;
    const role = new Role(this, 'ProxyRole', {
      assumedBy: new ServicePrincipal('rds.amazonaws.com'),
      inlinePolicies: { secret: new PolicyDocument({ statements: readSecret(this.secretArn, key.keyArn) }) },
    });
    const proxy = new CfnDBProxy(this, 'Proxy', {
      dbProxyName,
      engineFamily: ENGINES[home.engine].proxyFamily,
      auth: [{ authScheme: 'SECRETS', secretArn: this.secretArn, iamAuth: 'DISABLED' }],
      requireTls: true,
      idleClientTimeout: IDLE_CLIENT_SECONDS,
      roleArn: role.roleArn,
      vpcSubnetIds: home.placement.subnetIds,
      vpcSecurityGroupIds: [this.#clients.id],
    });
    const targets = new CfnDBProxyTargetGroup(this, 'ProxyTargets', {
      dbProxyName: proxy.ref,
      targetGroupName: 'default',
      ...home.target,
      connectionPoolConfigurationInfo: {
        connectionBorrowTimeout: BORROW_SECONDS,
        maxConnectionsPercent: home.connectionsPercent,
        maxIdleConnectionsPercent: Math.ceil(home.connectionsPercent / 2),
        // The login asks for this, but the proxy opens connections of its own.
        initQuery: home.engine === 'sqlserver' ? 'SET ANSI_NULL_DFLT_ON ON' : undefined,
      },
    });
    targets.node.addDependency(provisioned, this.#clients);
    return proxy.attrEndpoint;
  }
}
