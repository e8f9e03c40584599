import type { Procedure } from '../../registry/lock.ts';
import { OWN_ROUTINES } from './catalog.ts';
import { query, type Client } from './query.ts';

/** Of every overload. */
export async function definitionOf(client: Client, { schema, name }: Procedure): Promise<string | undefined> {
  const rows = await query<{ definition: string }>(
    client,
    `SELECT pg_get_functiondef(p.oid) AS definition FROM ${OWN_ROUTINES} AND n.nspname = $1 AND p.proname = $2 ORDER BY p.oid`,
    [schema, name],
  );
  return rows.map(({ definition }) => definition).join('\n') || undefined;
}
