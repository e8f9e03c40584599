import { kindOf } from '../provider/errors.ts';
import { messageOf } from '../registry/errors.ts';
import { describeFault, recogniseFault } from '../registry/faults.ts';
import { CallFailure, Undeliverable } from '../registry/source.ts';
import type { Tool } from '../registry/tool.ts';
import type { Status } from './audit.ts';
import { withoutValues } from './redact.ts';

const MAX_MESSAGE_LENGTH = 4000;

function cut(message: string): string {
  return message.slice(0, MAX_MESSAGE_LENGTH).toWellFormed();
}

/** What the caller is told of a call that was handed to its source. Unless it is the procedure's own message, it holds no details. */
export function tellFailure(error: unknown, tool: Tool): { status: Status; text: string } {
  const ifWrites = (advice: string): string => (tool.effect === 'read' ? '' : ` ${advice}`);
  const unknown = ifWrites('The outcome is unknown: it may have been saved, so check before you call again.');
  const thrown = kindOf(error);
  if (thrown) return { status: thrown === 'tool' ? 'procedure_error' : 'protocol_error', text: cut(messageOf(error)) };
  if (error instanceof Undeliverable) {
    const repeat = ifWrites('Calling it again would repeat its changes.');
    return {
      status: 'undeliverable',
      text: `The procedure ran, but its result cannot be delivered: ${error.message}.${repeat}`,
    };
  }
  if (!(error instanceof CallFailure)) return { status: 'internal_error', text: `The server failed.${unknown}` };
  const partly = tool.procedure.commits
    ? ifWrites('Earlier statements may have been saved, so check before you call again.')
    : '';
  switch (error.reason) {
    case 'unreachable':
    case 'login':
      return {
        status: 'unreachable',
        text: `The database could not be reached, so the procedure did not run.${tool.callees ? partly : ''}`,
      };
    case 'lost':
      return { status: 'outcome_unknown', text: `The connection to the database was lost during the call.${unknown}` };
    case 'late':
      return {
        status: 'outcome_unknown',
        text: `The call did not finish in time (the limit is ${tool.limits.timeoutSeconds} s).${unknown}`,
      };
    case 'openTransaction':
      return {
        status: 'database_error',
        text: `The procedure left a transaction open, and it was rolled back.${partly}`,
      };
    case 'raised':
    case 'system': {
      const message = cut(messageOf(error));
      const fault = error.fault ?? recogniseFault(message);
      if (error.reason === 'raised' && !fault) return { status: 'procedure_error', text: message };
      return { status: 'database_error', text: `The database reported ${describeFault(fault ?? 'other')}.${partly}` };
    }
  }
}

/** For the log alone. */
export function failureDetails(error: unknown, values: unknown): { message: string; at?: string[] } {
  const expected = error instanceof CallFailure || error instanceof Undeliverable;
  // A stack begins with the message, whose own lines could pass for frames.
  const at =
    !expected && error instanceof Error ? error.stack?.replace(error.message, '').match(/(?<=^ +at ).*/gm) : undefined;
  const why = error instanceof Undeliverable && typeof error.cause === 'string' ? `. ${error.cause}` : '';
  return { message: cut(withoutValues(messageOf(error) + why, values)), ...(at && { at }) };
}
