import { Annotations } from 'aws-cdk-lib';
import type { Construct } from 'constructs';
import type { TenantConfig } from '../shared/registry/config-deploy.ts';
import { databaseTools, type Tool } from '../shared/registry/tool.ts';

/** Warns of what would make a tenant's calls fail, unless something outside the stack sees to it. */
export function warnOfTenant(scope: Construct, { auth, domain }: TenantConfig, url: string, tools: Tool[]): void {
  const annotations = Annotations.of(scope);
  for (const { definition, procedure, grants } of databaseTools(tools)) {
    if (procedure.callerRights && !grants)
      annotations.addWarningV2(
        `procgate:grants:${definition.name}`,
        `${definition.name} runs with its caller's rights, and the login will hold only EXECUTE. See "procgate grants".`,
      );
  }
  if (auth?.resource && auth.resource !== url)
    annotations.addWarningV2(
      'procgate:resource',
      `auth.resource is ${auth.resource}, and the endpoint will be at ${domain ? url : "API Gateway's own address"}. Clients refuse to sign in at any URL but the resource. Leave it out, or give the tenant that "domain", unless a proxy of your own serves it.`,
    );
}
