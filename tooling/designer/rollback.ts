import { CallFailure, type Source } from '../../shared/registry/source.ts';
import type { Services } from '../../shared/runtime/services.ts';
import { breaksConnection } from '../../shared/sources/connections.ts';

const UNDO = new Error('The trial is over');

export interface Undone<T> {
  value: T;
  /** A call failed in the database. If its procedure had ended the transaction first, the rollback came too late. */
  failed: boolean;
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
    const [ending] = await Promise.allSettled([last]);
    if (outcome.status === 'fulfilled') done = { value: outcome.value, failed: ending.status === 'rejected' };
    // A connection in an unknown state is closed, which rolls back too.
    if (ending.status === 'rejected' && breaksConnection(ending.reason))
      throw new CallFailure('lost', 'The connection is in an unknown state', { cause: ending.reason });
    throw outcome.status === 'rejected' ? outcome.reason : UNDO;
  };
  return source.transaction(deadline, trial).catch((error: unknown) => done ?? Promise.reject(error));
}
