import type { CfnResource } from 'aws-cdk-lib';
import {
  FlowLogDestination,
  FlowLogTrafficType,
  GatewayVpcEndpointAwsService,
  InterfaceVpcEndpointAwsService,
  Peer,
  Port,
  SecurityGroup,
  SubnetType,
  Vpc,
} from 'aws-cdk-lib/aws-ec2';
import { Construct } from 'constructs';
import { HTTPS, type Firewall } from './firewall.ts';
import { KEEP_ONCE_DEPLOYED, retainedKey, retainedLogs } from './keys.ts';
import type { Placement, Service } from './placement.ts';

const CIDR = '10.0.0.0/16';

export interface NetworkProps {
  /** @default - the region's first two */
  zones?: string[];
}

/** Isolated subnets for the instances that procgate makes: no gateway, and no way out but to two AWS services. */
export class Network extends Construct implements Placement {
  readonly vpcId: string;
  readonly subnetIds: string[];
  readonly secretsGroupId: string;

  constructor(scope: Construct, id: string, { zones }: NetworkProps = {}) {
    super(scope, id);
    const vpc = new Vpc(this, 'Vpc', {
      ...(zones ? { availabilityZones: zones } : { maxAzs: 2 }),
      subnetConfiguration: [{ name: 'Isolated', subnetType: SubnetType.PRIVATE_ISOLATED, cidrMask: 18 }],
      gatewayEndpoints: { DynamoDb: { service: GatewayVpcEndpointAwsService.DYNAMODB } },
      restrictDefaultSecurityGroup: false,
    });
    const logs = retainedLogs(this, 'FlowLogs', retainedKey(this, 'Flow logs of procgate'));
    vpc.addFlowLog('Rejected', {
      destination: FlowLogDestination.toCloudWatchLogs(logs),
      trafficType: FlowLogTrafficType.REJECT,
    });
    const secrets = new SecurityGroup(this, 'SecretsGroup', {
      vpc,
      description: 'Secrets Manager',
      allowAllOutbound: false,
    });
    secrets.addIngressRule(
      Peer.ipv4(CIDR),
      Port.tcp(HTTPS),
      'From the whole network. IAM decides who reads which secret.',
    );
    vpc.addInterfaceEndpoint('Secrets', {
      service: InterfaceVpcEndpointAwsService.SECRETS_MANAGER,
      securityGroups: [secrets],
      open: false,
    });
    // Instances outlive their stacks, and need their subnets.
    for (const part of [vpc, ...vpc.isolatedSubnets])
      (part.node.defaultChild as CfnResource).applyRemovalPolicy(KEEP_ONCE_DEPLOYED);
    this.vpcId = vpc.vpcId;
    this.subnetIds = vpc.isolatedSubnets.map(({ subnetId }) => subnetId);
    this.secretsGroupId = secrets.securityGroupId;
  }

  route(from: Firewall, service: Service): Record<string, string> {
    // A gateway endpoint has no group, and its prefix list cannot be known offline. These subnets lead nowhere else.
    if (service === 'dynamodb') from.allowAnywhere(HTTPS);
    else from.allowOut('Secrets', this.secretsGroupId, HTTPS);
    return {};
  }
}
