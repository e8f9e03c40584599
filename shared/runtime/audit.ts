import type { Tool } from '../registry/tool.ts';
import { stringifyExact } from '../registry/values/json.ts';
import { pastLimit } from '../registry/values/limits.ts';
import type { Caller } from './identity/caller.ts';
import type { Log } from './log.ts';

const MAX_RECORDED_LENGTH = 1000;
const TRACEPARENT = /^(?!ff)[\da-f]{2}-(?!0{32})([\da-f]{32})-(?!0{16})[\da-f]{16}-[\da-f]{2}$/;
const X_RAY_ROOT = /\bRoot=1-([\da-f]{8})-([\da-f]{24})\b/;

export const METRIC_NAMESPACE = 'procgate';

/** One dimension, since CloudWatch charges for each value of each. A query of the log gives the figures by tool. */
const METRICS = [
  {
    Namespace: METRIC_NAMESPACE,
    Dimensions: [['tenant']],
    Metrics: [
      { Name: 'Calls', Unit: 'Count' },
      { Name: 'Errors', Unit: 'Count' },
      { Name: 'Faults', Unit: 'Count' },
      { Name: 'Latency', Unit: 'Milliseconds' },
    ],
  },
];

export type Status =
  | 'ok'
  | 'asked'
  | 'unknown_tool'
  | 'denied'
  | 'rate_limited'
  | 'bad_arguments'
  | 'not_approved'
  | 'procedure_error'
  | 'protocol_error'
  | 'database_error'
  | 'unreachable'
  | 'outcome_unknown'
  | 'undeliverable'
  | 'internal_error';

/** These are the service's to mend, and not the caller's. */
const FAULTS = new Set<Status>(['unreachable', 'outcome_unknown', 'undeliverable', 'internal_error']);

export interface Trace {
  traceId: string;
  traceparent?: string;
}

/** The client's trace, or else the gateway's, or else a new one. */
export function traceOf(inMeta: unknown, headers: Record<string, string | undefined>): Trace {
  for (const traceparent of [inMeta, headers['traceparent']].filter((value) => typeof value === 'string')) {
    const traceId = TRACEPARENT.exec(traceparent)?.[1];
    if (traceId) return { traceId, traceparent };
  }
  return {
    traceId:
      X_RAY_ROOT.exec(headers['x-amzn-trace-id'] ?? '')
        ?.slice(1)
        .join('') ?? crypto.randomUUID().replaceAll('-', ''),
  };
}

export interface AuditEntry {
  tenant: string;
  name: string;
  tool: Tool | undefined;
  caller: Caller | undefined;
  args: Record<string, unknown>;
  trace: Trace;
  status: Status;
  durationMs: number;
  rows: number;
  reference: string;
}

/** As JSON text, which keeps a long number whole, and can be cut. */
function recorded(names: string[], args: Record<string, unknown>): Record<string, string> {
  const entries = Object.entries(args).flatMap(([key, value]) => {
    const name = names.find((wanted) => wanted.toLowerCase() === key.toLowerCase());
    return name
      ? [[name, (typeof value === 'string' ? value : stringifyExact(value)).slice(0, MAX_RECORDED_LENGTH)]]
      : [];
  });
  return Object.fromEntries(entries) as Record<string, string>;
}

/** One line, which is also a CloudWatch embedded metric. */
export function audit(
  log: Log,
  { tenant, name, tool, caller, args, trace, status, durationMs, rows, reference }: AuditEntry,
): void {
  const latency = Math.round(durationMs * 10) / 10;
  log({
    type: 'audit',
    tenant,
    caller: caller?.id ?? null,
    client: caller?.client,
    tool: name,
    outcome: status,
    durationMs: latency,
    rows,
    reference,
    traceId: trace.traceId,
    traceparent: trace.traceparent,
    arguments: tool?.audit.length && !pastLimit(args) ? recorded(tool.audit, args) : undefined,
    Calls: 1,
    Errors: Number(status !== 'ok' && status !== 'asked'),
    Faults: Number(FAULTS.has(status)),
    Latency: latency,
    _aws: { Timestamp: Date.now(), CloudWatchMetrics: METRICS },
  });
}
