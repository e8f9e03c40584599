import type { Connection } from 'tedious';
import { messageOf, ProcgateError } from '../../registry/errors.ts';
import type { Migration } from '../../registry/source.ts';
import { findObstacle, splitBatches } from './batches.ts';
import { query, quoteText } from './query.ts';

const LEDGER = 'dbo.procgate_migrations';
/** Gets a row as the transaction begins. A ROLLBACK takes that away, and a COMMIT makes it stay. */
const MARKER = '#procgate_migration';

/** The lock is the session's, since a script's own COMMIT would release a transaction's. */
const LOCK_NAME = "@Resource = N'procgate_migrations', @LockOwner = 'Session'";
const LOCK = `DECLARE @granted int; EXEC @granted = sp_getapplock ${LOCK_NAME}, @LockMode = 'Exclusive', @LockTimeout = -1;
  IF @granted < 0 THROW 50000, 'The lock that keeps two migrates apart was not granted.', 1;`;
const UNLOCK = `EXEC sp_releaseapplock ${LOCK_NAME};`;

export async function appliedMigrations(connection: Connection): Promise<Map<string, string>> {
  await query(connection, LOCK, { reset: true });
  try {
    await query(
      connection,
      `IF OBJECT_ID('${LEDGER}') IS NULL
      CREATE TABLE ${LEDGER} (name nvarchar(260) NOT NULL PRIMARY KEY, checksum char(64) NOT NULL, applied_at datetime2(0) NOT NULL)`,
    );
    const rows = await query<{ name: string; checksum: string }>(connection, `SELECT name, checksum FROM ${LEDGER}`);
    return new Map(rows.map((row) => [row.name, row.checksum]));
  } finally {
    // A connection that is lost has given up its locks.
    await query(connection, UNLOCK).catch(() => {});
  }
}

/** Rolls back, and tells whether the script had committed before it failed. */
async function hadCommitted(connection: Connection): Promise<boolean> {
  await query(connection, 'IF @@TRANCOUNT > 0 ROLLBACK');
  return (await query(connection, `SELECT begun FROM ${MARKER}`)).length > 0;
}

/** The connection is closed afterwards, also after the plain error that it throws, and that releases the lock. */
export async function applyMigration(connection: Connection, { name, checksum, script }: Migration): Promise<void> {
  let where = name;
  try {
    await query(connection, LOCK, { reset: true });
    const applied = await query(connection, `SELECT name FROM ${LEDGER} WHERE name = ${quoteText(name)}`);
    if (applied.length > 0) throw new Error('Another migrate has just applied it.');
    await query(connection, `CREATE TABLE ${MARKER} (begun bit)`);
    const [start] = await query<{ db: string }>(
      connection,
      `BEGIN TRANSACTION; INSERT ${MARKER} VALUES (1); SELECT CAST(DB_NAME() AS nvarchar(128)) AS db`,
    );
    const obstacle = findObstacle(script, start!.db);
    if (obstacle) {
      where = `${name}, line ${obstacle.line}`;
      throw new Error(obstacle.problem);
    }
    // Each of these would otherwise let a script pass for applied, in this database, when it is not.
    const intact = `IF DB_NAME() <> ${quoteText(start!.db)} THROW 50000, 'It switches to another database. Remove its USE.', 1;
      IF NOT EXISTS (SELECT 1 FROM ${MARKER}) THROW 50000, 'It rolls back the transaction that it runs in, so what it did after that may have been saved.', 1;
      IF @@TRANCOUNT = 0 THROW 50000, 'It ends the transaction that it runs in.', 1;`;
    for (const { sql, line, times } of splitBatches(script)) {
      where = `${name}, in the batch at line ${line}`;
      for (let run = 0; run < times; run++) await query(connection, sql);
      if (/\b(?:use|commit|rollback)\b/i.test(sql)) await query(connection, intact);
    }
    where = name;
    const finished = await query(
      connection,
      `${intact} IF @@TRANCOUNT > 1 THROW 50000, 'It leaves a transaction open.', 1;
      INSERT ${LEDGER} VALUES (${quoteText(name)}, ${quoteText(checksum)}, SYSUTCDATETIME()); IF @@ERROR = 0 COMMIT; SELECT 1 AS done`,
    );
    if (finished.length === 0) throw new Error('It leaves SET NOEXEC on.');
  } catch (error) {
    const saved = (await hadCommitted(connection).catch(() => false))
      ? '\nWhat it did before its own COMMIT has been saved. The file is not recorded as applied.'
      : '';
    throw new ProcgateError(`${where}: ${messageOf(error)}${saved}`, { cause: error });
  }
  // Babelfish's reset would leave the next file this one's IDENTITY_INSERT and session context.
  connection.close();
}
