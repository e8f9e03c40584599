import { messageOf } from '../../shared/registry/errors.ts';
import { isExpected } from '../../shared/registry/source.ts';
import { tell } from './output.ts';

/** Runs a command. A failure becomes one message and exit code 1. */
export async function run(command: () => Promise<unknown>): Promise<void> {
  // A driver's deprecation warnings are nothing that a user can act on.
  process.noDeprecation = true;
  // A reader such as `head` may leave early.
  process.stdout.on('error', () => process.exit());
  try {
    await command();
  } catch (error) {
    tell(
      isExpected(error)
        ? messageOf(error)
        : `procgate failed: ${messageOf(error)}\nThis is a bug. PROCGATE_DEBUG=1 shows where.`,
    );
    if (process.env['PROCGATE_DEBUG']) console.error(error);
    process.exitCode = 1;
  }
}
