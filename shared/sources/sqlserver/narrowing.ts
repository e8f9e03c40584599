import type { Connection } from 'tedious';
import { EXPIRED, until } from '../../registry/deadline.ts';
import { messageOf } from '../../registry/errors.ts';
import type { Procedure } from '../../registry/lock.ts';
import { CallFailure, type Call } from '../../registry/source.ts';
import type { ValueType } from '../../registry/value-type.ts';
import { convert } from '../../registry/values/convert.ts';
import { Problems } from '../../registry/values/problems.ts';
import { DATABASE_CODE_PAGE } from './catalog.ts';
import { objectId, query } from './query.ts';
import { systemType, type TypeFacts } from './types.ts';

// SQL Server cuts or rounds an argument to fit its parameter, and says nothing. So a parameter that has
// been narrowed or retyped since the scan would lose data, where any other drift gives an error.

const TRUSTED_MS = 60_000;

/** By position in the lock, each parameter's type where that is now another. */
type Retyped = (ValueType | undefined)[];

const known = new WeakMap<Procedure, { retyped: Retyped; until: number }>();
/** Calls that come at once wait for one read, since a read for each could keep all of them past their deadlines. */
const underWay = new WeakMap<Procedure, Promise<unknown>>();

/** With none of the scan's joins, which would slow a first call. */
function parametersOf(procedure: Procedure): string {
  return `SELECT CAST(name AS nvarchar(128)) AS label, CAST(TYPE_NAME(system_type_id) AS nvarchar(128)) AS name,
    max_length, precision, scale, ${DATABASE_CODE_PAGE} AS code_page FROM sys.all_parameters WHERE object_id = ${objectId(procedure)}`;
}

async function findRetyped(connection: Connection, { procedure, deadline, inTransaction }: Call): Promise<Retyped> {
  try {
    const reading = query<TypeFacts & { label: string }>(connection, parametersOf(procedure), {
      reset: !inTransaction,
    });
    const rows = await until(deadline, reading);
    if (rows === EXPIRED) throw new Error('The database did not answer in time');
    const types = new Map(rows.map((row) => [row.label.slice(1).toLowerCase(), systemType(row)]));
    return procedure.parameters.map(({ name, type }) => {
      const current = types.get(name.toLowerCase());
      return current?.sql === type.sql ? undefined : current;
    });
  } catch (error) {
    // A login that is denied the catalog can still call, as one that is only shown nothing can.
    if (error instanceof CallFailure && error.fault === 'permission') return [];
    connection.close();
    throw new CallFailure('unreachable', `The parameters could not be read: ${messageOf(error)}`, { cause: error });
  }
}

async function retypedOf(connection: Connection, call: Call): Promise<Retyped> {
  const { procedure, deadline } = call;
  while ((known.get(procedure)?.until ?? 0) < Date.now()) {
    const another = underWay.get(procedure);
    if (another) {
      if ((await until(deadline, another)) === EXPIRED)
        throw new CallFailure('unreachable', 'The parameters were not read before the deadline');
      continue;
    }
    const reading = findRetyped(connection, call)
      .then((retyped) => known.set(procedure, { retyped, until: Date.now() + TRUSTED_MS }))
      .finally(() => underWay.delete(procedure));
    // If it fails, the next call tries on its own connection.
    underWay.set(procedure, Promise.allSettled([reading]));
    await reading;
  }
  return known.get(procedure)!.retyped;
}

/** Every value travels as a string here, but for a flag, which any type holds, and a table. */
export function mayLoseData({ values }: Call): boolean {
  return values.some((value) => typeof value === 'string');
}

/** Refuses a call that has a value which its parameter no longer holds. */
export async function requireRoom(connection: Connection, call: Call): Promise<void> {
  const { procedure, values } = call;
  const changes = (type: ValueType | undefined, index: number): boolean => {
    const value = values[index];
    if (!type || typeof value !== 'string') return false;
    const problems = new Problems();
    const converted = convert(value, type, '', problems);
    // As a number, 007 is 7, which it was not as a text.
    return problems.count > 0 || (procedure.parameters[index]!.type.kind === 'text' && converted !== value);
  };
  if ((await retypedOf(connection, call)).some(changes))
    throw new CallFailure(
      'raised',
      'The tool did not run: a parameter has been narrowed or retyped since the last scan, and would not hold its value as it is.',
    );
}
