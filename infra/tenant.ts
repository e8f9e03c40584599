import { CfnOutput, Stack, Tags } from 'aws-cdk-lib';
import type { IFunction } from 'aws-cdk-lib/aws-lambda';
import { Construct } from 'constructs';
import { narrowToTenant } from '../shared/registry/compile/tenant.ts';
import type { Auth } from '../shared/registry/config.ts';
import { databaseTools, scopesOf } from '../shared/registry/tool.ts';
import { Access } from './access.ts';
import { Api } from './api.ts';
import { tenantIssues } from './checks.ts';
import { CognitoSignIn, type SignInProps } from './cognito.ts';
import { ExistingHome } from './existing.ts';
import type { DatabaseInstance } from './instance.ts';
import { retainedKey } from './keys.ts';
import { addMcpFunction } from './mcp-function.ts';
import { Monitoring } from './monitoring.ts';
import type { ProcgateProject } from './project.ts';
import { warnOfTenant } from './warnings.ts';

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

  constructor(scope: Construct, id: string, { project, tenant, instance }: TenantProps) {
    super(scope, id);
    const { config } = project;
    const { auth: ownAuth, ...registry } = project.file.locating(() =>
      narrowToTenant(project.registry, config, tenant),
    );
    const settings = config.tenants[tenant]!;
    const { existing } = settings.database;
    const name = `${config.name}-${tenant}`;
    const key = retainedKey(this, `Secret, logs and approvals of ${name}`);

    if (!existing === !instance)
      project.refuse(['tenants', tenant, 'database'], 'needs either "existing" here or an instance in the code');
    const home =
      instance?.home ?? new ExistingHome(this, 'Existing', { engine: registry.engine, key, existing: existing! }).home;
    const sqlName = name.replaceAll('-', '_');
    const [database, login] = [existing?.name ?? sqlName, existing?.login ?? `procgate_${sqlName}`];
    const issues = [
      ...tenantIssues(settings, {
        home,
        auth: ownAuth,
        tools: registry.tools,
        migrations: project.migrations,
        region: Stack.of(this).region,
      }),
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
    if (issues.length > 0)
      project.file.refuse(issues.map(({ path, message }) => ({ path: ['tenants', tenant, ...path], message })));

    const api = new Api(this, 'Api', {
      name,
      key,
      domain: settings.domain,
      requestsPerSecond: settings.requestsPerSecond,
    });
    this.url = api.url;
    warnOfTenant(this, settings, api.url, registry.tools);
    // Clients refuse metadata that names any URL but the one that they were given.
    const auth = ownAuth
      ? { ...ownAuth, resource: settings.auth?.resource ?? api.url }
      : this.#addCognito({
          url: api.url,
          tools: registry.tools,
          groups: scopesOf(Object.values(config.tools)),
          settings: settings.cognito,
          key,
        });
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
    this.function = addMcpFunction(this, {
      name,
      settings,
      key,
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

  #addCognito(props: SignInProps): Auth {
    const { auth, pool, client, machines } = new CognitoSignIn(this, 'SignIn', props);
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
}
