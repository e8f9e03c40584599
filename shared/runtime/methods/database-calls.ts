import { AsyncLocalStorage } from 'node:async_hooks';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { ToolError } from '../../provider/errors.ts';
import { qualifiedName } from '../../registry/qualified-name.ts';
import { Undeliverable, type Source } from '../../registry/source.ts';
import type { Tool } from '../../registry/tool.ts';
import { bindArguments, type Values } from '../arguments.ts';
import { tellFailure } from '../failures.ts';
import type { Caller } from '../identity/caller.ts';
import { ResultCollector } from '../results/collector.ts';
import type { Services } from '../services.ts';

interface Transaction {
  of: DatabaseCalls;
  call: Source['call'];
  /** Settles when the last call has, and stays rejected once one fails. */
  last: Promise<unknown>;
  ended: boolean;
}

/** A call joins the transaction that it is made in, so none can be left out, or wait for a connection that it holds itself. */
const transactions = new AsyncLocalStorage<Transaction>();

/** JSON.stringify would turn NaN and an invalid date into null. As text, they are refused. */
function asJson(this: Record<string, unknown>, key: string, value: unknown): unknown {
  const original = this[key];
  const invalid =
    (typeof value === 'number' && !Number.isFinite(value)) || (original instanceof Date && value === null);
  return typeof value === 'bigint' || invalid ? String(original) : value;
}

export interface MethodRequest {
  /** The method's arguments. Those of its procedures are added to them, so that they too stay out of the log. */
  sent: Values;
  caller: Caller | undefined;
  deadline: number;
  replyBytes: number;
}

/** All that one call of a provider's method asks of the database. */
export class DatabaseCalls {
  readonly #tool: Tool;
  readonly #source: Services['source'];
  readonly #request: MethodRequest;
  readonly #signal: AbortSignal;
  /** The errors that hold a procedure's own message. */
  readonly raised = new Set<unknown>();

  constructor(tool: Tool, source: Services['source'], request: MethodRequest, signal: AbortSignal) {
    [this.#tool, this.#source, this.#request, this.#signal] = [tool, source, request, signal];
  }

  get inTransaction(): boolean {
    return this.#current !== undefined;
  }

  get #current(): Transaction | undefined {
    const transaction = transactions.getStore();
    return transaction?.of === this ? transaction : undefined;
  }

  async call(name: string, args: object): Promise<unknown> {
    // Copied now, since the method may change the object before the call's turn comes.
    const json = JSON.stringify(args ?? {}, asJson);
    const transaction = this.#current;
    if (!transaction) return this.#run(name, json, (...call) => this.#source.call(...call));
    if (transaction.ended) throw new Error(`${name} was called after its transaction had ended`);
    return (transaction.last = transaction.last.then(() => this.#run(name, json, transaction.call)));
  }

  async #run(name: string, json: string, call: Source['call']): Promise<unknown> {
    this.#signal.throwIfAborted();
    const callee = this.#tool.callees!.find(({ procedure }) => qualifiedName(procedure) === name);
    if (!callee)
      throw new Error(
        `The last scan did not find that this method calls ${name}. Name it in context.call, and scan again`,
      );
    const values = bindArguments(callee, JSON.parse(json) as Record<string, unknown>, this.#request.caller);
    if (typeof values === 'string') throw new Error(`${name} was not called. ${values}`);
    this.#request.sent.push(values.filter((value) => value !== undefined));
    const collector = new ResultCollector(callee, Infinity);
    try {
      await call({ procedure: callee.procedure, values, deadline: this.#request.deadline }, collector);
      const result = collector.finish();
      if (result.truncated) throw new Error(`${name} ran, and returned more than a provider can take`);
      return JSON.parse((result as { json: string }).json) as unknown;
    } catch (error) {
      const { status, text } = tellFailure(error, callee);
      if (status === 'procedure_error') {
        const raised = new ToolError(text);
        this.raised.add(raised);
        throw raised;
      }
      // As it is, it would tell the agent that the whole method had run.
      throw error instanceof Undeliverable ? new Error(`${name} ran, but ${error.message}`) : error;
    }
  }

  async transaction<T>(work: () => Promise<T>): Promise<T> {
    this.#signal.throwIfAborted();
    if (this.#current) throw new Error('A transaction cannot begin inside another');
    return this.#source.transaction(this.#request.deadline, async (call) => {
      const transaction: Transaction = { of: this, call, last: Promise.resolve(), ended: false };
      try {
        const result = await transactions.run(transaction, work);
        // A call that was not awaited may lead to another, and half of such a chain must not be saved.
        for (let seen; seen !== transaction.last; await nextTurn()) await (seen = transaction.last);
        transaction.ended = true;
        return result;
      } catch (error) {
        transaction.ended = true;
        // The connection has to be idle before it can roll back.
        await transaction.last.catch(() => {});
        throw error;
      }
    });
  }
}
