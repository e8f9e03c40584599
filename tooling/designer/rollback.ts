import { CallFailure, type Source } from '../../shared/registry/source.ts';
import type { Services } from '../../shared/runtime/services.ts';
import { breaksConnection } from '../../shared/sources/connections.ts';

const UNDO = new Error('The trial is over');

export interface Undone<T> {
  value: T;
  /** False if the connection had to be closed, or the transaction had ended before the rollback. */
  confirmed: boolean;
  /** A procedure failed for being inside a transaction that is not its own, which an agent's call is not. */
  disturbed: boolean;
}

function isAboutTransactions(error: unknown): boolean {
  if (!(error instanceof CallFailure)) return false;
  return (
    error.reason === 'openTransaction' ||
    (error.reason === 'system' && /ended the transaction|transaction termination/.test(error.message))
  );
}

/** Runs work on a source whose every call goes into one transaction, which is then rolled back. */
export async function rolledBack<T>(
  source: Source,
  deadline: number,
  work: (source: Services['source']) => Promise<T>,
): Promise<Undone<T>> {
  let done: Undone<T> | undefined;
  const trial = async (callInside: Source['call']): Promise<never> => {
    // One connection takes one call at a time. After a failure there may be no transaction left, so no more are sent.
    let last: Promise<void> = Promise.resolve();
    let over = false;
    const call: Source['call'] = (request, sink) =>
      over ? Promise.reject(UNDO) : (last = last.then(() => callInside(request, sink)));
    const [outcome] = await Promise.allSettled([work({ call, transaction: (_deadline, inner) => inner(call) })]);
    over = true;
    const failure = await last.catch((error: unknown) => error);
    const confirmed = !(failure instanceof CallFailure && failure.endedTransaction);
    if (outcome.status === 'fulfilled')
      done = { value: outcome.value, confirmed, disturbed: isAboutTransactions(failure) };
    // A connection in an unknown state is closed, which rolls back too.
    if (failure && breaksConnection(failure))
      throw new CallFailure('lost', 'The connection is in an unknown state', { cause: failure });
    throw outcome.status === 'rejected' ? outcome.reason : UNDO;
  };
  return source
    .transaction(deadline, trial)
    .catch((error: unknown) =>
      done ? { ...done, confirmed: done.confirmed && error === UNDO } : Promise.reject(error),
    );
}
