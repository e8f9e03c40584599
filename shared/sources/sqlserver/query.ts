import type { Connection } from 'tedious';
import { messageOf } from '../../registry/errors.ts';
import type { QualifiedName } from '../../registry/qualified-name.ts';
import { CallFailure, type ResultSink } from '../../registry/source.ts';
import { failureOf } from './errors.ts';
import { send, sessionOf, type Reply } from './tds/hooks.ts';
import { batchRequest } from './tds/rpc.ts';

export function quoteName(name: string): string {
  return `[${name.replaceAll(']', ']]')}]`;
}

export function quoteText(text: string): string {
  return `N'${text.replaceAll("'", "''")}'`;
}

export function quoted({ schema, name }: QualifiedName): string {
  return `${quoteName(schema)}.${quoteName(name)}`;
}

export function objectId(name: QualifiedName): string {
  return `OBJECT_ID(${quoteText(quoted(name))})`;
}

export function throwIfFailed({ errors, broken }: Reply): void {
  if (broken)
    throw new CallFailure('lost', [...errors.map(({ message }) => message), messageOf(broken)].join(' '), {
      cause: broken,
    });
  if (errors.length > 0) throw failureOf(errors);
}

/** Runs a batch of our own, and gives its rows as objects. */
export async function query<Row>(connection: Connection, sql: string, { reset = false } = {}): Promise<Row[]> {
  const rows: Row[] = [];
  let names: string[] = [];
  const sink: ResultSink = {
    wantsRows: true,
    maxValueBytes: Infinity,
    startSet: (columns) => (names = columns.map(({ name }) => name)),
    row: (cells) => rows.push(Object.fromEntries(names.map((name, index) => [name, cells[index]])) as Row),
    output() {},
    returned() {},
  };
  throwIfFailed(await send(connection, 'batch', batchRequest(sql, sessionOf(connection)), sink, { reset }));
  return rows;
}

const onBabelfish = new WeakMap<Connection, boolean>();

/** Shows that a connection is alive, and learns which server it leads to. */
export async function ping(connection: Connection): Promise<void> {
  const [row] = await query<{ version: string }>(connection, 'SELECT @@VERSION AS version');
  onBabelfish.set(connection, row!.version.includes('Babelfish'));
}

/** Undefined until the connection has been pinged. */
export function isBabelfish(connection: Connection): boolean | undefined {
  return onBabelfish.get(connection);
}
