import { EXPIRED, NO_DEADLINE, until } from '../registry/deadline.ts';
import type { Engine } from '../registry/lock.ts';
import { CallFailure, type Administration, type Call, type ResultSink, type Source } from '../registry/source.ts';
import { breaksConnection, Connections, type Driver } from './connections.ts';

export interface Transactions<Connection> {
  begin(connection: Connection): Promise<unknown>;
  /** Whether the transaction is as it began. Absent where no procedure can end it. */
  isIntact?(connection: Connection): Promise<boolean>;
  end(connection: Connection, commit: boolean): Promise<unknown>;
}

/** What an engine does on one of its connections. */
export interface Dialect<Connection> {
  engine: Engine;
  call(connection: Connection, call: Call, sink: ResultSink): Promise<void>;
  transactions: Transactions<Connection>;
  administration: {
    [Name in keyof Administration]: (
      connection: Connection,
      ...args: Parameters<Administration[Name]>
    ) => ReturnType<Administration[Name]>;
  };
}

/** After any failure that leaves the connection's state unknown it is closed, and that rolls back too. */
async function inTransaction<Connection, T>(
  connection: Connection,
  dialect: Dialect<Connection>,
  deadline: number,
  work: (call: Source['call']) => Promise<T>,
): Promise<T> {
  const { transactions } = dialect;
  const isIntact = async (): Promise<boolean> => (await transactions.isIntact?.(connection)) ?? true;
  let late = false;
  const call: Source['call'] = async (request, sink) => {
    if (late) throw new CallFailure('late', 'The transaction has passed its deadline');
    await dialect.call(connection, { ...request, inTransaction: true }, sink).catch(async (error: unknown) => {
      if (error instanceof CallFailure && !breaksConnection(error))
        error.endedTransaction = !(await isIntact().catch(() => false));
      throw error;
    });
    if (!(await isIntact()))
      throw new CallFailure(
        'system',
        'A procedure ended the transaction that it was called in, or left one of its own open',
      );
  };
  const run = async (): Promise<T> => {
    await transactions.begin(connection);
    const result = await work(call).catch(async (error: unknown) => {
      const unreachable = late || (error instanceof CallFailure && breaksConnection(error));
      if (!unreachable)
        await transactions
          .end(connection, false)
          .catch((cause: unknown) => Promise.reject(new CallFailure('lost', 'The rollback failed', { cause })));
      throw error;
    });
    if (!late) await transactions.end(connection, true);
    return result;
  };
  const result = await until(deadline, run());
  if (result !== EXPIRED) return result;
  late = true;
  throw new CallFailure('late', 'The transaction was still open at its deadline');
}

export function databaseSource<Connection extends object>(
  driver: Driver<Connection>,
  dialect: Dialect<Connection>,
): Source {
  const connections = new Connections(driver);
  const steps = Object.entries<(connection: Connection, ...args: never[]) => Promise<unknown>>(dialect.administration);
  const administration = steps.map(([name, step]) => [
    name,
    (...args: never[]) => connections.use(NO_DEADLINE, (connection) => step(connection, ...args)),
  ]);
  return {
    ...(Object.fromEntries(administration) as Administration),
    engine: dialect.engine,
    connect: () => connections.use(NO_DEADLINE, () => Promise.resolve()),
    call: (call, sink) => connections.use(call.deadline, (connection) => dialect.call(connection, call, sink)),
    transaction: (deadline, work) =>
      connections.use(deadline, (connection) => inTransaction(connection, dialect, deadline, work)),
    close: () => driver.close(),
  };
}
