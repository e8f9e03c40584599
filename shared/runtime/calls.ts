import type { Tool } from '../registry/tool.ts';
import { redeemApproval, seekApproval, type Confirmation, type Question } from './approvals.ts';
import { bindArguments, type Values } from './arguments.ts';
import { audit, type Status, type Trace } from './audit.ts';
import { failureDetails, tellFailure } from './failures.ts';
import { hasScopes, mayCall, type Caller } from './identity/caller.ts';
import { runMethod } from './methods/run.ts';
import { RateLimiter } from './rate-limit.ts';
import { ResultCollector } from './results/collector.ts';
import type { Result } from './results/shape.ts';
import type { Services } from './services.ts';
import type { Toolbox } from './toolbox.ts';

const MAX_NAME_LENGTH = 100;

export interface CallRequest {
  name: string;
  args: Record<string, unknown>;
  caller: Caller | undefined;
  confirmation: Confirmation;
  trace: Trace;
  /** What is left of the request's own limits. The deadline is in milliseconds since the epoch. */
  deadline: number;
  replyBytes: number;
}

export type Outcome =
  | Result
  | Question
  | { kind: 'error'; status: Status; text: string }
  /** With `lacksScopes`, the caller could use the tool after signing in for more. */
  | { kind: 'unknown'; status: Status; name: string; lacksScopes?: Tool };

function newReference(): string {
  return crypto.randomUUID().slice(-12);
}

function refused(status: Status, why: string): Outcome {
  return { kind: 'error', status, text: `The tool did not run. ${why}` };
}

function unavailable(name: string, tool: Tool | undefined, caller: Caller | undefined): Outcome {
  if (!tool) return { kind: 'unknown', status: 'unknown_tool', name };
  return { kind: 'unknown', status: 'denied', name, lacksScopes: hasScopes(caller, tool) ? undefined : tool };
}

/** The one path of every call: authorize, count, check, approve, run, shape, audit. */
export class Calls {
  readonly #toolbox: Toolbox;
  readonly #services: Services;
  readonly #tenant: string;
  readonly #limiter: RateLimiter;

  constructor(toolbox: Toolbox, services: Services, tenant: string) {
    this.#toolbox = toolbox;
    this.#services = services;
    this.#tenant = tenant;
    this.#limiter = services.limiter ?? new RateLimiter();
  }

  async call(request: CallRequest): Promise<Outcome> {
    const started = performance.now();
    const reference = newReference();
    const name = request.name.slice(0, MAX_NAME_LENGTH);
    const tool = this.#toolbox.find(request.name);
    const outcome =
      tool && mayCall(request.caller, tool)
        ? await this.#run(tool, request, reference)
        : (this.#count(request.caller) ?? unavailable(name, tool, request.caller));
    const status = 'status' in outcome ? outcome.status : outcome.kind === 'question' ? 'asked' : 'ok';
    const rows = 'rows' in outcome ? outcome.rows : 0;
    audit(this.#services.log, {
      caller: request.caller,
      args: request.args,
      trace: request.trace,
      tenant: this.#tenant,
      name,
      tool,
      status,
      rows,
      reference,
      durationMs: performance.now() - started,
    });
    return outcome;
  }

  /** Counts and audits a call that was refused for its form, before it could come here. */
  recordMalformed({ name, caller, trace }: Pick<CallRequest, 'name' | 'caller' | 'trace'>): void {
    this.#count(caller);
    audit(this.#services.log, {
      tenant: this.#tenant,
      name: name.slice(0, MAX_NAME_LENGTH),
      tool: undefined,
      caller,
      args: {},
      trace,
      status: 'bad_arguments',
      rows: 0,
      reference: newReference(),
      durationMs: 0,
    });
  }

  /** Takes a call from the caller's bucket, or refuses. A tool that they may not use is not passed, as its own limit would give it away. */
  #count(caller: Caller | undefined, tool?: Tool): Outcome | undefined {
    const { callsPerMinute } = tool?.limits ?? this.#toolbox;
    const key = `${tool?.ownRate ? tool.definition.name : ''} ${caller?.id ?? ''}`;
    const wait = this.#limiter.take(key, callsPerMinute, performance.now());
    return wait > 0
      ? refused(
          'rate_limited',
          `The rate limit of ${callsPerMinute} calls a minute has been reached. Retry after ${wait} seconds.`,
        )
      : undefined;
  }

  async #run(tool: Tool, request: CallRequest, reference: string): Promise<Outcome> {
    const { source, approvals, log } = this.#services;
    let sent: Values | undefined;
    try {
      const redeemed = tool.confirm && (await redeemApproval(approvals, tool, request));
      // A call that comes back with its answer was counted when it asked.
      const limited = redeemed ? undefined : this.#count(request.caller, tool);
      if (limited) return limited;
      const values = bindArguments(tool, request.args, request.caller);
      if (typeof values === 'string') return refused('bad_arguments', values);
      const obstacle = tool.confirm ? await seekApproval(approvals, tool, request, redeemed) : undefined;
      if (obstacle) return typeof obstacle === 'string' ? refused('not_approved', obstacle) : obstacle;
      const deadline = Math.min(request.deadline, Date.now() + tool.limits.timeoutSeconds * 1000);
      sent = values;
      if (tool.callees) return await runMethod(tool, this.#services, { ...request, sent, deadline });
      const collector = new ResultCollector(tool, request.replyBytes);
      await source.call({ procedure: tool.procedure, values, deadline }, collector);
      return collector.finish();
    } catch (error) {
      const { status, text } = sent
        ? tellFailure(error, tool)
        : ({ status: 'internal_error', text: 'The server failed, and the tool did not run.' } as const);
      if (status === 'procedure_error' || status === 'protocol_error') return { kind: 'error', status, text };
      log({
        type: 'failure',
        reference,
        traceId: request.trace.traceId,
        tool: request.name,
        ...failureDetails(error, sent),
      });
      return { kind: 'error', status, text: `${text} Reference: ${reference}` };
    }
  }
}
