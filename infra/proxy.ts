import { PolicyDocument, Role, ServicePrincipal } from 'aws-cdk-lib/aws-iam';
import { CfnDBProxy, CfnDBProxyTargetGroup } from 'aws-cdk-lib/aws-rds';
import type { Construct } from 'constructs';
import { ENGINES } from './engines.ts';
import type { Firewall } from './firewall.ts';
import type { Home } from './home.ts';
import { readSecret, type Secret } from './secret-access.ts';

/** The default of 120 would outlast the gateway's 30. */
const BORROW_SECONDS = 5;
const IDLE_CLIENT_SECONDS = 300;

export interface ProxyProps {
  name: string;
  home: Home;
  secret: Secret;
  clients: Firewall;
  provisioned: Construct;
}

/** An RDS Proxy that knows one tenant's login alone. Gives its host name. */
export function addProxy(scope: Construct, { name, home, secret, clients, provisioned }: ProxyProps): string {
  const role = new Role(scope, 'ProxyRole', {
    assumedBy: new ServicePrincipal('rds.amazonaws.com'),
    inlinePolicies: { secret: new PolicyDocument({ statements: readSecret(secret) }) },
  });
  const proxy = new CfnDBProxy(scope, 'Proxy', {
    dbProxyName: name,
    engineFamily: ENGINES[home.engine].proxyFamily,
    auth: [{ authScheme: 'SECRETS', secretArn: secret.secretArn, iamAuth: 'DISABLED' }],
    requireTls: true,
    idleClientTimeout: IDLE_CLIENT_SECONDS,
    roleArn: role.roleArn,
    vpcSubnetIds: home.placement.subnetIds,
    vpcSecurityGroupIds: [clients.id],
  });
  const targets = new CfnDBProxyTargetGroup(scope, 'ProxyTargets', {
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
  targets.node.addDependency(provisioned, clients);
  return proxy.attrEndpoint;
}
