import type { Connection } from 'tedious';
import type { Procedure } from '../../registry/lock.ts';
import { query, quoteName, quoteText } from './query.ts';

export async function definitionOf(connection: Connection, { schema, name }: Procedure): Promise<string | undefined> {
  const object = quoteText(`${quoteName(schema)}.${quoteName(name)}`);
  const [row] = await query<{ definition: string | null }>(
    connection,
    `SELECT CAST(OBJECT_DEFINITION(OBJECT_ID(${object})) AS nvarchar(max)) AS definition`,
    { reset: true },
  );
  return row?.definition ?? undefined;
}
