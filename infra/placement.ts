import type { Firewall } from './firewall.ts';

export type Service = 'secretsmanager' | 'dynamodb';

/** Where a database and the functions that use it live. */
export interface Placement {
  vpcId: string;
  subnetIds: string[];
  /** Gives the members of a group a route to a service, and returns the environment that their clients need for it. */
  route(from: Firewall, service: Service): Record<string, string>;
}
