import { Aws, Fn } from 'aws-cdk-lib';
import { CfnVPCEndpoint } from 'aws-cdk-lib/aws-ec2';
import { Construct } from 'constructs';
import { Firewall, HTTPS } from './firewall.ts';
import type { Placement, Service } from './placement.ts';

const SERVICES = {
  secretsmanager: { label: 'Secrets', variable: 'AWS_ENDPOINT_URL_SECRETS_MANAGER' },
  dynamodb: { label: 'DynamoDb', variable: 'AWS_ENDPOINT_URL_DYNAMODB' },
};

/** Someone else's VPC. Endpoints are made as they are needed, with no private DNS, so nothing changes for the rest of it. */
export class ExistingNetwork extends Construct implements Placement {
  readonly vpcId: string;
  readonly subnetIds: string[];
  readonly #reachesAws: boolean;
  readonly #endpoints = new Map<Service, { groupId: string; url: string }>();

  constructor(
    scope: Construct,
    id: string,
    { vpc, subnets, reachesAws }: { vpc: string; subnets: string[]; reachesAws: boolean },
  ) {
    super(scope, id);
    this.vpcId = vpc;
    this.subnetIds = subnets;
    this.#reachesAws = reachesAws;
  }

  #createEndpoint(service: Service): { groupId: string; url: string } {
    const { label } = SERVICES[service];
    const groupId = new Firewall(this, `${label}Firewall`, this.vpcId, `Endpoint for ${service}`).id;
    const { attrDnsEntries } = new CfnVPCEndpoint(this, label, {
      vpcId: this.vpcId,
      subnetIds: this.subnetIds,
      securityGroupIds: [groupId],
      serviceName: `com.amazonaws.${Aws.REGION}.${service}`,
      vpcEndpointType: 'Interface',
      privateDnsEnabled: false,
    });
    // Each entry is a hosted zone's id, a colon and a name. The first serves every zone.
    return { groupId, url: `https://${Fn.select(1, Fn.split(':', Fn.select(0, attrDnsEntries)))}` };
  }

  route(from: Firewall, service: Service): Record<string, string> {
    const { label, variable } = SERVICES[service];
    if (this.#reachesAws) {
      from.allowAnywhere(HTTPS);
      return {};
    }
    if (!this.#endpoints.has(service)) this.#endpoints.set(service, this.#createEndpoint(service));
    const { groupId, url } = this.#endpoints.get(service)!;
    from.connectTo(label, groupId, HTTPS);
    return { [variable]: url };
  }
}
