import { Duration } from 'aws-cdk-lib';
import {
  AccountRecovery,
  CfnManagedLoginBranding,
  CfnUserPoolGroup,
  ClientAttributes,
  FeaturePlan,
  LambdaVersion,
  ManagedLoginVersion,
  Mfa,
  OAuthScope,
  ResourceServerScope,
  StringAttribute,
  UserPool,
  UserPoolOperation,
  type UserPoolClient,
} from 'aws-cdk-lib/aws-cognito';
import type { IKey } from 'aws-cdk-lib/aws-kms';
import { Construct } from 'constructs';
import type { TenantConfig } from '../shared/registry/config-deploy.ts';
import type { Auth } from '../shared/registry/config.ts';
import { scopesOf, type Tool } from '../shared/registry/tool.ts';
import { acknowledge } from './acknowledge.ts';
import { ProcgateFunction } from './function.ts';
import { KEEP_ONCE_DEPLOYED, STACK_UUID } from './keys.ts';

/** Cognito wants a scope even where no tool does. This one guards nothing. */
const BASE_SCOPE = 'mcp';
/** Cognito waits no longer. */
const TRIGGER_SECONDS = 5;
/** Claude, VS Code, the MCP Inspector, and any local client that can be told its port. */
const CALLBACK_URLS = [
  'https://claude.ai/api/mcp/auth_callback',
  'https://vscode.dev/redirect',
  'http://localhost:6274/oauth/callback',
  'http://localhost:8976/callback',
];
/** In every access token already, and refused from a trigger. */
const OWN_CLAIMS = new Set(['sub', 'username', 'client_id', 'iss', 'aud', 'scope', 'cognito:groups']);

export interface SignInProps {
  /** The endpoint, which is also the resource server's id and the tokens' audience. */
  url: string;
  tools: Tool[];
  /** Every scope in the config, so that disabling a tool does not delete a group and its memberships. */
  groups: string[];
  settings: TenantConfig['cognito'];
  key: IKey;
}

/** A tenant's own user pool. Administrators add its users, and give them scopes by putting them in groups. */
export class CognitoSignIn extends Construct {
  readonly auth: Auth;
  readonly pool: UserPool;
  readonly client: UserPoolClient;
  readonly machines: Map<string, UserPoolClient>;

  constructor(scope: Construct, id: string, { url, tools, groups, settings, key }: SignInProps) {
    super(scope, id);
    const scopes = scopesOf(tools);
    const pool = (this.pool = new UserPool(this, 'Users', {
      featurePlan: FeaturePlan.ESSENTIALS,
      selfSignUpEnabled: false,
      signInAliases: { email: true },
      signInCaseSensitive: false,
      keepOriginal: { email: true },
      accountRecovery: AccountRecovery.EMAIL_ONLY,
      mfa: Mfa.REQUIRED,
      mfaSecondFactor: { otp: true, sms: false },
      passwordPolicy: {
        minLength: 12,
        requireLowercase: true,
        requireUppercase: true,
        requireDigits: true,
        requireSymbols: true,
      },
      // One attribute of JSON, since a pool's attributes can never be changed or removed, and bound claims can.
      customAttributes: { claims: new StringAttribute({ mutable: true, maxLen: 2048 }) },
      removalPolicy: KEEP_ONCE_DEPLOYED,
    }));
    acknowledge(
      pool,
      'COG8',
      'Threat protection needs the Plus plan, which is billed for every user. Sign-up is off, and a second factor is required.',
    );

    const claims = tools.flatMap((tool) =>
      tool.bindings.flatMap((binding) =>
        binding.from === 'claim' && !OWN_CLAIMS.has(binding.claim) ? [binding.claim] : [],
      ),
    );
    const trigger = new ProcgateFunction(this, 'Claims', {
      name: 'claims',
      description: 'Puts bound claims into access tokens, and withholds the scopes of groups that a user is not in',
      environment: {
        PROCGATE_CLAIMS: JSON.stringify([...new Set(claims)].toSorted()),
        PROCGATE_SCOPES: JSON.stringify(scopes),
      },
      timeoutSeconds: TRIGGER_SECONDS,
      key,
    });
    pool.addTrigger(UserPoolOperation.PRE_TOKEN_GENERATION_CONFIG, trigger.function, LambdaVersion.V2_0);
    for (const name of groups)
      new CfnUserPoolGroup(this, `Group-${name}`, {
        userPoolId: pool.userPoolId,
        groupName: name,
        description: `Its members get the scope ${name}`,
      });

    const offered = new Map(
      [...new Set([BASE_SCOPE, ...scopes])].map((scopeName) => [
        scopeName,
        new ResourceServerScope({ scopeName, scopeDescription: scopeName }),
      ]),
    );
    const server = pool.addResourceServer('Endpoint', {
      identifier: url,
      userPoolResourceServerName: 'mcp',
      scopes: [...offered.values()],
    });
    const allowing = (names: string[]): OAuthScope[] =>
      [...new Set([BASE_SCOPE, ...names])].map((name) => OAuthScope.resourceServer(server, offered.get(name)!));

    this.client = pool.addClient('People', {
      authFlows: { userSrp: true },
      oAuth: {
        flows: { authorizationCodeGrant: true },
        scopes: [OAuthScope.OPENID, ...allowing(scopes)],
        callbackUrls: settings?.callbackUrls ?? CALLBACK_URLS,
      },
      // With none listed, users could write every attribute, their claims too.
      writeAttributes: new ClientAttributes().withStandardAttributes({ locale: true }),
      preventUserExistenceErrors: true,
      accessTokenValidity: Duration.hours(1),
    });
    new CfnManagedLoginBranding(this, 'Branding', {
      userPoolId: pool.userPoolId,
      clientId: this.client.userPoolClientId,
      useCognitoProvidedValues: true,
    });
    this.machines = new Map(
      Object.entries(settings?.machines ?? {}).map(([name, own]) => [
        name,
        pool.addClient(`Machine-${name}`, {
          generateSecret: true,
          authFlows: { userSrp: false },
          oAuth: { flows: { clientCredentials: true }, scopes: allowing(own) },
        }),
      ]),
    );

    // The prefix must be unique among all of AWS's customers, as the stack's id is.
    const domainPrefix = `mcp-${STACK_UUID}`;
    const domain = pool.addDomain('Login', {
      cognitoDomain: { domainPrefix },
      managedLoginVersion: ManagedLoginVersion.NEWER_MANAGED_LOGIN,
    });
    const clients = [...this.machines.values()].map((machine) => machine.userPoolClientId);
    this.auth = {
      issuer: pool.userPoolProviderUrl,
      audience: url,
      cognitoDomain: domain.baseUrl(),
      ...(clients.length > 0 && { clients }),
    };
  }
}
