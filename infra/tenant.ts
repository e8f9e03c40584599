import { Annotations, CfnOutput, RemovalPolicy, Stack, Tags } from 'aws-cdk-lib';
import { AttributeType, BillingMode, Table, TableEncryption } from 'aws-cdk-lib/aws-dynamodb';
import type { IKey } from 'aws-cdk-lib/aws-kms';
import type { IFunction } from 'aws-cdk-lib/aws-lambda';
import { Construct } from 'constructs';
import { narrowToTenant } from '../shared/registry/compile/tenant.ts';
import type { TenantConfig } from '../shared/registry/config-deploy.ts';
import type { Auth } from '../shared/registry/config.ts';
import { ConfigError } from '../shared/registry/errors.ts';
import { databaseTools, type Registry } from '../shared/registry/tool.ts';
import { Access } from './access.ts';
import { acknowledge } from './acknowledge.ts';
import { Api } from './api.ts';
import { FUNCTION_SECONDS, tenantIssues } from './checks.ts';
import { CognitoSignIn, scopesOf } from './cognito.ts';
import { ExistingHome } from './existing.ts';
import { ProcgateFunction } from './function.ts';
import type { Home } from './home.ts';
import type { DatabaseInstance } from './instance.ts';
import { retainedKey } from './keys.ts';
import { Monitoring } from './monitoring.ts';
import type { ProcgateProject } from './project.ts';

export interface TenantProps {
  project: ProcgateProject;
  /** A key of `tenants` in procgate.yaml. */
  tenant: string;
  /** @default - the tenant's `database.existing` */
  instance?: DatabaseInstance;
}

/** One tenant's endpoint: its API, sign-in, function, login, proxy and monitoring. */
export class Tenant extends Construct {
  /** What the tenant's MCP clients connect to. */
  readonly url: string;
  readonly function: IFunction;
  readonly #settings: TenantConfig;
  readonly #key: IKey;

  constructor(scope: Construct, id: string, { project, tenant, instance }: TenantProps) {
    super(scope, id);
    const { config } = project;
    const { auth: ownAuth, ...registry } = project.locating(() => narrowToTenant(project.registry, config, tenant));
    const settings = config.tenants[tenant]!;
    const { existing } = settings.database;
    const name = `${config.name}-${tenant}`;
    const key = (this.#key = retainedKey(this, `Secret, logs and approvals of ${name}`));
    this.#settings = settings;

    if (!existing === !instance)
      project.refuse(['tenants', tenant, 'database'], 'needs either "existing" here or an instance in the code');
    const home =
      instance?.home ?? new ExistingHome(this, 'Existing', { engine: registry.engine, key, existing: existing! }).home;
    const sqlName = name.replaceAll('-', '_');
    const [database, login] = [existing?.name ?? sqlName, existing?.login ?? `procgate_${sqlName}`];
    const issues = [
      ...tenantIssues(settings, { home, auth: ownAuth, tools: registry.tools }),
      ...project.neighbours.admit(
        {
          name: tenant,
          home,
          auth: ownAuth,
          usesProxy: settings.proxy,
          domain: settings.domain?.name,
          database,
          login,
        },
        config.deploy.proxyQuota,
      ),
    ];
    project.locating(() => {
      if (issues.length > 0)
        throw new ConfigError(issues.map(({ path, message }) => ({ path: ['tenants', tenant, ...path], message })));
    });
    for (const { definition } of databaseTools(registry.tools).filter(
      ({ procedure, grants }) => procedure.callerRights && !grants,
    )) {
      Annotations.of(this).addWarningV2(
        `procgate:grants:${definition.name}`,
        `${definition.name} runs with its caller's rights, and the login will hold only EXECUTE. See "procgate grants".`,
      );
    }

    const api = new Api(this, 'Api', {
      name,
      key,
      domain: settings.domain,
      requestsPerSecond: settings.requestsPerSecond,
    });
    this.url = api.url;
    // Clients refuse metadata that names any URL but the one that they were given.
    const auth = ownAuth
      ? { ...ownAuth, resource: settings.auth?.resource ?? api.url }
      : this.#addCognito(registry, scopesOf(Object.values(config.tools)));
    const plan = {
      tools: databaseTools(registry.tools),
      migrations: !existing || existing.migrate ? project.migrations : undefined,
    };
    const access = new Access(this, 'Access', {
      home,
      key,
      database,
      login,
      plan,
      // An existing database is the one that the config names, and is never made empty.
      mayMove: Boolean(existing) || settings.database.move,
      proxyName: settings.proxy ? name : undefined,
    });
    this.function = this.#addFunction({
      name,
      registry,
      auth,
      home,
      access,
      providers: project.providersOf(registry.tools),
    });
    api.serve(this.function, auth);
    new Monitoring(this, 'Monitoring', {
      tenant: name,
      api: api.httpApi,
      mcp: this.function,
      rotation: access.rotation.function,
      alarmTopic: settings.alarmTopic,
    });

    this.#output('Url', api.url, 'The MCP endpoint');
    this.#output('Issuer', auth.issuer, 'Who issues its tokens');
    this.#output('Audience', auth.audience, 'The audience that they need');
    this.#output('Scopes', scopesOf(registry.tools).join(' '), 'The scopes that its tools need');
    this.#output('DomainTarget', api.domainTarget, "What the domain's DNS record must point at");
    for (const [tag, value] of Object.entries({
      ...settings.tags,
      'procgate:project': config.name,
      'procgate:tenant': tenant,
    }))
      Tags.of(this).add(tag, value);
  }

  /** In a stack of its own the names are short. Beside other tenants they carry the construct's id. */
  #output(id: string, value: string | undefined, description: string): void {
    if (value)
      new CfnOutput(this, id, {
        value,
        description,
        key: this.node.id === 'Tenant' && this.node.scope === Stack.of(this) ? id.replaceAll('-', '') : undefined,
      });
  }

  #addCognito({ tools }: Registry, groups: string[]): Auth {
    const { auth, pool, client, machines } = new CognitoSignIn(this, 'SignIn', {
      url: this.url,
      tools,
      groups,
      settings: this.#settings.cognito,
      key: this.#key,
    });
    this.#output('ClientId', client.userPoolClientId, 'The OAuth client id to give an MCP client. It has no secret.');
    this.#output('UserPoolId', pool.userPoolId, 'Where to add users');
    this.#output('LoginDomain', auth.cognitoDomain, 'Has /oauth2/authorize and /oauth2/token');
    for (const [name, machine] of machines)
      this.#output(
        `MachineClientId-${name}`,
        machine.userPoolClientId,
        'For client credentials. Its secret is in the Cognito console.',
      );
    return auth;
  }

  #addApprovals(): Table {
    const table = new Table(this, 'Approvals', {
      partitionKey: { name: 'id', type: AttributeType.STRING },
      timeToLiveAttribute: 'expires',
      billingMode: BillingMode.PAY_PER_REQUEST,
      encryption: TableEncryption.CUSTOMER_MANAGED,
      encryptionKey: this.#key,
      removalPolicy: RemovalPolicy.DESTROY,
    });
    acknowledge(table, 'DDB3', 'An approval lasts five minutes and works once. Restoring one would let it work twice.');
    return table;
  }

  #addFunction({
    name,
    registry,
    auth,
    home,
    access,
    providers,
  }: {
    name: string;
    registry: Registry;
    auth: Auth;
    home: Home;
    access: Access;
    providers: string | undefined;
  }): IFunction {
    const { firewall, environment } = access.admitFunction(this);
    const table = registry.tools.some((tool) => tool.confirm) ? this.#addApprovals() : undefined;
    const mcp = new ProcgateFunction(this, 'Mcp', {
      name: 'mcp',
      description: `The MCP endpoint of ${name}`,
      files: { 'registry.json': JSON.stringify(registry), ...(providers && { 'providers.mjs': providers }) },
      timeoutSeconds: FUNCTION_SECONDS,
      concurrency: this.#settings.concurrency,
      key: this.#key,
      network: { subnetIds: home.placement.subnetIds, firewall },
      environment: {
        ...this.#settings.environment,
        PROCGATE_TENANT: name,
        PROCGATE_AUTH: JSON.stringify(auth),
        ...environment,
        ...(table && { PROCGATE_APPROVALS_TABLE: table.tableName, ...home.placement.route(firewall, 'dynamodb') }),
      },
    });
    access.grantRead(mcp);
    for (const secret of this.#settings.secrets) mcp.allow(['secretsmanager:GetSecretValue'], secret);
    for (const port of this.#settings.outbound) firewall.allowAnywhere(port);
    if (table) {
      mcp.allow(['dynamodb:PutItem', 'dynamodb:DeleteItem'], table.tableArn);
      mcp.allow(['kms:Decrypt'], this.#key.keyArn, { StringLike: { 'kms:ViaService': 'dynamodb.*.amazonaws.com' } });
    }
    // New tools go live only once the database has been checked, and they have their grants.
    mcp.function.node.addDependency(access);
    return mcp.function;
  }
}
