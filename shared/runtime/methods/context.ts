import { ToolError } from '../../provider/errors.ts';
import type { CallContext } from '../../provider/index.ts';
import { messageOf } from '../../registry/errors.ts';
import type { Tool } from '../../registry/tool.ts';
import { LongNumber } from '../../registry/values/json.ts';
import type { Services } from '../services.ts';
import { DatabaseCalls, type MethodRequest } from './database-calls.ts';
import { PendingWork } from './pending.ts';

function exactClaims(value: unknown): unknown {
  if (value instanceof LongNumber) return value.text;
  if (Array.isArray(value)) return value.map(exactClaims);
  if (typeof value !== 'object' || value === null) return value;
  return Object.fromEntries(Object.entries(value).map(([name, item]) => [name, exactClaims(item)]));
}

/** The context of one call of a provider's method, from its start to its end. */
export class MethodCall {
  readonly context: CallContext;
  readonly pending = new PendingWork();
  readonly #tool: Tool;
  readonly #database: DatabaseCalls;
  readonly #controller = new AbortController();

  constructor(tool: Tool, source: Services['source'], request: MethodRequest) {
    const { signal } = this.#controller;
    const database = new DatabaseCalls(tool, source, request, signal);
    const track = <T>(work: Promise<T>): Promise<T> => this.pending.track(work, !database.inTransaction);
    [this.#tool, this.#database] = [tool, database];
    this.context = {
      claims: exactClaims(request.caller?.claims ?? {}) as Record<string, unknown>,
      signal,
      call: ((name: string, args: object) => track(database.call(name, args))) as CallContext['call'],
      transaction: (work) => track(database.transaction(work)),
    };
  }

  /** A procedure's own message knows nothing of the calls before it. */
  withWarning(error: unknown): unknown {
    const warns = this.pending.anySucceeded && this.#tool.effect !== 'read' && this.#database.raised.has(error);
    return warns
      ? new ToolError(`${messageOf(error)} Earlier steps may have been saved, so check before you call again.`)
      : error;
  }

  end(): void {
    this.#controller.abort();
  }
}
