import type { Connection } from 'tedious';
import { EXPIRED, until } from '../../registry/deadline.ts';
import type { Parameter } from '../../registry/lock.ts';
import { CallFailure, type Call, type ResultSink } from '../../registry/source.ts';
import type { SqlValue } from '../../registry/value-type.ts';
import { convert } from '../../registry/values/convert.ts';
import { Problems } from '../../registry/values/problems.ts';
import { nameForJson } from './babelfish.ts';
import { mayLoseData, requireRoom } from './narrowing.ts';
import { isBabelfish, query, quoted, throwIfFailed } from './query.ts';
import { send, sessionOf } from './tds/hooks.ts';
import { rpcRequest } from './tds/rpc.ts';

/** How long the server gets to act on a cancel or a rollback, before the connection is closed instead. */
const GRACE_MS = 400;

/** An OUTPUT parameter has to be sent for its value to come back, so leaving it out means sending its default. */
function valueToSend(parameter: Parameter, value: SqlValue | undefined): SqlValue | undefined {
  if (value !== undefined || parameter.mode !== 'inout') return value;
  return convert(parameter.default?.value ?? null, parameter.type, parameter.name, new Problems());
}

/** A transaction left open would hold its locks until the next call, and take that call's writes with it. */
async function rollBack(connection: Connection, deadline: number): Promise<void> {
  const done = query(connection, 'IF @@TRANCOUNT > 0 ROLLBACK').then(
    () => true,
    () => false,
  );
  if ((await until(Math.max(deadline, Date.now() + GRACE_MS), done)) !== true) connection.close();
}

export async function call(connection: Connection, request: Call, sink: ResultSink): Promise<void> {
  if (mayLoseData(request)) await requireRoom(connection, request);
  const { procedure, values, deadline, inTransaction } = request;
  const { parameters } = procedure;
  const sent = parameters.map((parameter, index) => valueToSend(parameter, values[index]));
  const babelfish = isBabelfish(connection)!;
  const payload = rpcRequest(quoted(procedure), parameters, sent, {
    ...sessionOf(connection),
    isBabelfish: babelfish,
  });
  const replying = send(connection, 'rpc', payload, sink, {
    reset: !inTransaction,
    rename: babelfish ? nameForJson : undefined,
  });
  const reply = await until(deadline, replying);
  if (reply === EXPIRED) {
    connection.cancel();
    await until(Date.now() + GRACE_MS, replying);
    throw new CallFailure('late', 'The call was cancelled at its deadline');
  }
  if (inTransaction) return throwIfFailed(reply);
  const leftOpen = connection.inTransaction;
  if (!reply.broken && (leftOpen || reply.errors.length > 0)) await rollBack(connection, deadline);
  if (babelfish && procedure.setsContext) connection.close();
  throwIfFailed(reply);
  if (leftOpen) throw new CallFailure('openTransaction', 'The procedure returned with a transaction open');
}
