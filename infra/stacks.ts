import { Stack, Tags, type Environment, type StackProps } from 'aws-cdk-lib';
import type { Construct } from 'constructs';
import type { InstanceConfig } from '../shared/registry/config-deploy.ts';
import { suggest } from '../shared/registry/suggest.ts';
import { DatabaseInstance } from './instance.ts';
import { Network } from './network.ts';
import type { ProcgateProject } from './project.ts';
import { environmentOf } from './secret-access.ts';
import { Tenant } from './tenant.ts';

const SHARED_CAPACITY = 10;

/**
 * All that procgate.yaml asks for: a stack for each tenant, and one for each instance and for their
 * network. An instance has its own so that a failed deploy of an endpoint never rolls a database back.
 */
export function addStacks(app: Construct, project: ProcgateProject, props?: StackProps): Map<string, Tenant> {
  const { name, tenants, deploy } = project.config;
  if (Object.keys(tenants).length === 0)
    project.refuse(['tenants'], 'there is nothing to deploy. List a tenant, as in "tenants: { acme: {} }"');

  // The other stacks have two hyphens in a row, which no tenant's name has, so none can collide with a tenant's.
  const stack = (suffix: string, description: string, env?: Environment): Stack => {
    const made = new Stack(app, `${name}-${suffix}`, {
      description: `procgate: ${description}`,
      ...props,
      env: { ...env, ...props?.env },
    });
    Tags.of(made).add('procgate:project', name);
    return made;
  };
  // Exported whether or not they are used, or removing their last user would have to remove an export that is in use.
  const exportAll = (scope: Stack, values: string[]): void => values.forEach((value) => scope.exportValue(value));
  const addNetwork = (): Network => {
    const scope = stack('-network', `the network of ${name}`);
    const made = new Network(scope, 'Network', { zones: deploy.zones });
    exportAll(scope, [made.vpcId, made.secretsGroupId, ...made.subnetIds]);
    return made;
  };
  let network: Network | undefined;
  const instanceIn = (scope: Stack, settings: InstanceConfig): DatabaseInstance => {
    network ??= addNetwork();
    const instance = new DatabaseInstance(scope, 'Database', { ...settings, engine: project.registry.engine, network });
    const { host, securityGroupId, provisionerArn, target } = instance.home;
    exportAll(scope, [host, securityGroupId, provisionerArn, ...Object.values(target!).flat()]);
    return instance;
  };

  const shared = new Map(
    Object.entries(deploy.instances).map(([key, settings]) => [
      key,
      instanceIn(stack(`-shared-${key}`, `the shared instance ${key}`), { capacity: SHARED_CAPACITY, ...settings }),
    ]),
  );
  const instanceFor = (tenant: string): DatabaseInstance | undefined => {
    const { existing, shared: key, dedicated } = tenants[tenant]!.database;
    if (existing) return undefined;
    if (key)
      return (
        shared.get(key) ??
        project.refuse(
          ['tenants', tenant, 'database', 'shared'],
          `deploy.instances has no "${key}".${suggest(key, shared.keys())}`,
        )
      );
    const own = stack(`${tenant}--data`, `the database of ${tenant}`);
    Tags.of(own).add('procgate:tenant', tenant);
    return instanceIn(own, dedicated ?? {});
  };
  return new Map(
    Object.keys(tenants).map((tenant) => {
      const instance = instanceFor(tenant);
      const { existing } = tenants[tenant]!.database;
      // Beside its database, wherever the CLI is signed in.
      const scope = stack(tenant, `the endpoint of ${tenant}`, existing && environmentOf(existing.adminSecret));
      return [tenant, new Tenant(scope, 'Tenant', { project, tenant, instance })];
    }),
  );
}
