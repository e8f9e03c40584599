import pg from 'pg';
import { messageOf, ProcgateError } from '../../registry/errors.ts';
import type { Migration } from '../../registry/source.ts';
import { query, type Client } from './query.ts';

const LEDGER = 'public.procgate_migrations';
/** The advisory lock that one migrate at a time holds in a database: "procgate" in ASCII. */
const LOCK = "x'70726f6367617465'::bigint";

export async function appliedMigrations(client: Client): Promise<Map<string, string>> {
  const rows = await query<{ name: string; checksum: string }>(
    client,
    `SELECT pg_advisory_xact_lock(${LOCK});
     CREATE TABLE IF NOT EXISTS ${LEDGER} (name text PRIMARY KEY, checksum text NOT NULL, applied_at timestamptz NOT NULL);
     SELECT name, checksum FROM ${LEDGER}`,
  );
  return new Map(rows.map((row) => [row.name, row.checksum]));
}

/** pg_dump wraps its output in a pair of psql commands, which only keep psql from running others. */
function withoutRestrict(script: string): string {
  const [, head, key] = /^((?:\s|--.*[\r\n])*)\\restrict (\w+)/.exec(script) ?? [];
  if (!key) return script;
  return script.replace(`${head}\\restrict ${key}`, () => head!).replace(`\\unrestrict ${key}`, '');
}

/** The server's complaint with its line, and what to do where the script is meant for psql. */
function complaint(error: unknown, script: string): string {
  const cause = error instanceof Error ? error.cause : undefined;
  if (!(cause instanceof pg.DatabaseError) || !cause.position) return `: ${messageOf(error)}`;
  const read = Array.from(script).slice(0, Number(cause.position)).join('');
  const message = /^COPY .* FROM stdin\b/im.test(read)
    ? 'Only psql can send the rows that follow COPY … FROM stdin. Dump with --inserts.'
    : read.endsWith('\\')
      ? 'This line is a command of psql, and no SQL. Remove it.'
      : messageOf(error);
  return `, line ${read.split('\n').length}: ${message}`;
}

/** A script can end the transaction that it runs in, with a COMMIT or a ROLLBACK of its own. */
async function statusOf(client: Client, transaction: string | undefined): Promise<string | undefined> {
  const [row] = await query<{ status: string }>(client, 'SELECT txid_status($1) AS status', [transaction]);
  return row?.status;
}

export async function applyMigration(client: Client, migration: Migration): Promise<void> {
  const { name, checksum } = migration;
  const script = withoutRestrict(migration.script);
  let transaction: string | undefined;
  try {
    // The lock is the session's, since the script's own COMMIT would release a transaction's.
    await query(client, `SELECT pg_advisory_lock(${LOCK})`);
    const [started] = await query<{ id: string }>(client, 'BEGIN; SELECT txid_current() AS id');
    transaction = started!.id;
    const [applied] = await query(client, `SELECT FROM ${LEDGER} WHERE name = $1`, [name]);
    if (applied) throw new Error('Another migrate has just applied it.');
    await query(client, script);
    if ((await statusOf(client, transaction)) === 'aborted')
      throw new Error('It rolls back the transaction that it runs in.');
    await query(client, `INSERT INTO ${LEDGER} VALUES ($1, $2, now())`, [name, checksum]);
    await query(client, 'COMMIT');
  } catch (error) {
    const status = await query(client, 'ROLLBACK')
      .then(() => statusOf(client, transaction))
      .catch(() => undefined);
    const saved =
      status === 'committed'
        ? '\nWhat it did before its own COMMIT has been saved. The file is not recorded as applied.'
        : '';
    throw new ProcgateError(`${name}${complaint(error, script)}${saved}`, { cause: error });
  } finally {
    // A connection that is lost has given up its locks.
    await query(client, `SELECT pg_advisory_unlock(${LOCK})`).catch(() => {});
  }
}
