import type { Connection } from 'tedious';
import { CallFailure } from '../../registry/source.ts';
import type { Transactions } from '../database.ts';
import { isBabelfish, query } from './query.ts';

/** Its row is written inside the transaction, so it shares the fate of the calls' own writes. */
const MARKER = '#procgate_transaction';
/** A procedure's unmatched COMMIT then only lowers the count, and saves nothing. */
const DEPTH = 4;

async function stateOf(connection: Connection): Promise<{ depth: number; marked: number }> {
  const sql = `SELECT @@TRANCOUNT AS depth, (SELECT COUNT(*) FROM ${MARKER}) AS marked`;
  return (await query<{ depth: number; marked: number }>(connection, sql))[0]!;
}

export const transactions: Transactions<Connection> = {
  async begin(connection) {
    await query(connection, `CREATE TABLE ${MARKER} (begun bit)`, { reset: true });
    // What a procedure writes after a ROLLBACK of its own begins another transaction, which only its own COMMIT would save.
    await query(
      connection,
      `${'BEGIN TRANSACTION; '.repeat(DEPTH)}INSERT ${MARKER} VALUES (1); SET IMPLICIT_TRANSACTIONS ON`,
    );
  },
  async isIntact(connection) {
    const { depth, marked } = await stateOf(connection);
    return depth === DEPTH && marked > 0;
  },
  async end(connection, commit) {
    try {
      await query(
        connection,
        `SET IMPLICIT_TRANSACTIONS OFF; ${commit ? 'COMMIT; '.repeat(DEPTH) : 'IF @@TRANCOUNT > 0 ROLLBACK'}`,
      );
      if (!commit && (await stateOf(connection)).marked > 0)
        throw new CallFailure('system', 'A procedure committed the transaction that it was called in');
    } finally {
      // Babelfish's reset would keep any session context that a procedure set.
      if (isBabelfish(connection) || connection.inTransaction) connection.close();
    }
  },
};
