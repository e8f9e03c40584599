import type { Connection } from 'tedious';
import type { Procedure } from '../../registry/lock.ts';
import type { GrantRequest } from '../../registry/source.ts';
import type { Grant } from '../../registry/tool.ts';
import { adviceOnRights, comment, ownerAlone, proceduresOf, someOf } from '../grants.ts';
import { isBabelfish, query, quoted, quoteName, quoteText } from './query.ts';
import { whyUnchained } from './rights.ts';

const GRANTED_TO_PUBLIC = `SELECT DISTINCT CAST(CASE g.class WHEN 0 THEN 'the whole database' WHEN 3 THEN 'the schema ' + SCHEMA_NAME(g.major_id)
    ELSE SCHEMA_NAME(o.schema_id) + '.' + o.name END AS nvarchar(300)) AS name
  FROM sys.database_permissions g LEFT JOIN sys.objects o ON g.class = 1 AND o.object_id = g.major_id
  WHERE g.grantee_principal_id = DATABASE_PRINCIPAL_ID('public') AND g.state IN ('G', 'W')
    AND g.type IN ('EX', 'SL', 'IN', 'UP', 'DL') AND (g.class IN (0, 3) OR o.is_ms_shipped = 0)`;

const PERMISSIONS: Partial<Record<Grant['privilege'], string>> = { usage: 'UPDATE', truncate: 'ALTER' };

function tableTypesOf({ parameters }: Procedure): string[] {
  return parameters.flatMap(({ type }) =>
    type.kind === 'array' && type.items.kind === 'record' ? [quoted(type.items.table!)] : [],
  );
}

/** Ownership chaining covers what a procedure's own statements touch, so EXECUTE is usually all that it takes. */
export async function grants(connection: Connection, { role, tools }: GrantRequest): Promise<string[]> {
  const to = `TO ${quoteName(role)};`;
  const babelfish = isBabelfish(connection);
  const procedures = proceduresOf(tools);
  const open = await query<{ name: string }>(connection, GRANTED_TO_PUBLIC, { reset: true });
  const why = (procedure: Procedure): string | undefined =>
    babelfish ? "runs with its caller's rights, since Babelfish has no ownership chaining" : whyUnchained(procedure);
  const granting = (grant: Grant): string => {
    const permission = PERMISSIONS[grant.privilege] ?? grant.privilege.toUpperCase();
    return babelfish && permission === 'ALTER'
      ? ownerAlone(grant)
      : `GRANT ${permission} ON OBJECT::${quoted(grant)} ${to}`;
  };
  return [
    comment(`Then put the login's user in the role: ALTER ROLE ${quoteName(role)} ADD MEMBER [its_user];`),
    `IF DATABASE_PRINCIPAL_ID(${quoteText(role)}) IS NULL CREATE ROLE ${quoteName(role)};`,
    ...procedures.map((procedure) => `GRANT EXECUTE ON OBJECT::${quoted(procedure)} ${to}`),
    ...procedures
      .flatMap(tableTypesOf)
      .map((type) => `GRANT ${babelfish ? 'SELECT ON OBJECT' : 'EXECUTE ON TYPE'}::${type} ${to}`),
    ...tools.flatMap((tool) => tool.grants ?? []).map(granting),
    ...adviceOnRights(tools, why),
    ...(open.length > 0
      ? [
          comment(
            `Through the role public, every user also has rights on ${someOf(open.map(({ name }) => name))}. Others may rely on that, so it stays.`,
          ),
        ]
      : []),
  ];
}
