import type { Connection } from 'tedious';
import type { Procedure } from '../../registry/lock.ts';
import { objectId, query } from './query.ts';

export async function definitionOf(connection: Connection, procedure: Procedure): Promise<string | undefined> {
  const [row] = await query<{ definition: string | null }>(
    connection,
    `SELECT CAST(OBJECT_DEFINITION(${objectId(procedure)}) AS nvarchar(max)) AS definition`,
    { reset: true },
  );
  return row?.definition ?? undefined;
}
