import type { Engine } from '../../shared/registry/lock.ts';

const VERSIONS: Record<Engine, string> = { sqlserver: '15.00', postgres: '17.9' };

export const NEW_DATABASE = `
# "cdk deploy --all" gives each tenant an endpoint, a sign-in and a new database, made from sql/.
# For a database that you already run on RDS, give the tenant "database: { existing: ... }".
tenants:
  main: {}

`;

/** For a project that was begun from a URL. Its values are examples, since a URL may be for a copy, and is not to be committed. */
export function existingDatabase(engine: Engine): string {
  return `
# "cdk deploy --all" gives each tenant an endpoint and a sign-in. To serve a database that you already run
# on RDS, uncomment these lines and put in its values. Otherwise the tenant gets a new one, made from sql/.
tenants:
  main:
    # database:
    #   existing:
    #     instance: my-instance
    #     version: "${VERSIONS[engine]}"
    #     host: my-instance.abcdef.eu-west-1.rds.amazonaws.com
    #     name: my_database
    #     vpc: vpc-0123456789abcdef0
    #     subnets: [subnet-0123456789abcdef0, subnet-0123456789abcdef1]
    #     securityGroup: sg-0123456789abcdef0
    #     adminSecret: arn:aws:secretsmanager:eu-west-1:111122223333:secret:my-admin-AbCdEf

`;
}
