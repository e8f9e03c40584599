import { failureDetails } from '../failures.ts';
import type { Log } from '../log.ts';

/** Node, and Lambda's runtime, would end the process for one provider's forgotten promise, and with it every call under way. */
export function logStrayRejections(log: Log): void {
  process.removeAllListeners('unhandledRejection');
  process.on('unhandledRejection', (error) =>
    log({ type: 'failure', reference: 'unhandled', ...failureDetails(error, undefined) }),
  );
}
