import { createHash } from 'node:crypto';
import { escapeUnits } from '../registry/escape.ts';
import type { Binding, Tool } from '../registry/tool.ts';
import { stringifyExact } from '../registry/values/json.ts';
import { pastLimit } from '../registry/values/limits.ts';
import { claimOf, type Caller } from './identity/caller.ts';

const LIFETIME_MS = 5 * 60_000;
/** What a person can be expected to read. */
const MAX_SHOWN_LENGTH = 10_000;
const ID = /^[\da-f-]{36}$/;
/** These differ from one token to the next of the same sign-in. The last four are Entra ID's. */
const VOLATILE_CLAIMS = new Set(['exp', 'iat', 'nbf', 'jti', 'nonce', 'uti', 'aio', 'rh', 'xms_ftd']);

/** Approvals that have been asked for and not yet used. */
export interface ApprovalStore {
  put(id: string, digest: string, expiresAt: number): Promise<void>;
  /** Removes it and gives true, if it has this digest and has not expired. Of two at once, only one may succeed. */
  take(id: string, digest: string, now: number): Promise<boolean>;
}

/** What the client's request says about approval. */
export interface Confirmation {
  canAsk: boolean;
  /** Present when the client comes back with a person's answer. */
  answer?: { id: string; accepted: boolean };
}

export interface Question {
  kind: 'question';
  id: string;
  message: string;
}

export function memoryApprovals(): ApprovalStore {
  const pending = new Map<string, { digest: string; expiresAt: number }>();
  return {
    put(id, digest, expiresAt) {
      // They expire in the order in which they came.
      for (const [old, approval] of pending) {
        if (approval.expiresAt > Date.now()) break;
        pending.delete(old);
      }
      pending.set(id, { digest, expiresAt });
      return Promise.resolve();
    },
    take(id, digest, now) {
      const approval = pending.get(id);
      return Promise.resolve(approval?.digest === digest && approval.expiresAt > now && pending.delete(id));
    },
  };
}

interface Asking {
  args: Record<string, unknown>;
  caller: Caller | undefined;
  confirmation: Confirmation;
}

/** What a parameter gets from elsewhere than the arguments. */
function hiddenValue(binding: Binding, caller: Caller | undefined): unknown {
  if (binding.from === 'claim') return claimOf(caller!.claims, binding.claim);
  if (binding.from !== 'claims') return binding.from === 'value' && binding.value;
  return Object.entries(caller?.claims ?? {})
    .filter(([name]) => !VOLATILE_CLAIMS.has(name))
    .toSorted(([a], [b]) => (a < b ? -1 : 1));
}

/** All that decides what the call does, except the claims that change when a token is refreshed. */
function digestOf({ definition, procedure, bindings }: Tool, args: unknown, caller: Caller | undefined): string {
  const hidden = bindings.map((binding) => hiddenValue(binding, caller));
  return createHash('sha256')
    .update(
      stringifyExact([caller?.id, caller?.client, definition.name, procedure.schema, procedure.name, hidden, args]),
    )
    .digest('hex');
}

/** As JSON, with invisible characters spelt out, so that an argument cannot pass for the question's own words. */
function shown(args: unknown): string {
  return stringifyExact(args).replace(/[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu, escapeUnits);
}

/** Whether the request answers an open question about this very call. Either answer closes the question. */
export async function redeemApproval(
  store: ApprovalStore,
  tool: Tool,
  { args, caller, confirmation: { answer } }: Asking,
): Promise<boolean> {
  if (!answer || !ID.test(answer.id) || pastLimit(args)) return false;
  return store.take(answer.id, digestOf(tool, args, caller), Date.now());
}

/** Undefined if a person has approved this very call. Otherwise the question to put to them, or why the call cannot run. */
export async function seekApproval(
  store: ApprovalStore,
  tool: Tool,
  { args, caller, confirmation: { canAsk, answer } }: Asking,
  redeemed: boolean,
): Promise<Question | string | undefined> {
  if (answer) {
    if (!answer.accepted) return 'The person did not approve the call.';
    return redeemed
      ? undefined
      : 'The approval has expired, has been used, or is for another call. Call again to ask anew.';
  }
  if (!canAsk)
    return 'A person has to approve each call, and this client cannot ask them: that takes MCP 2026-07-28 with form elicitation.';
  const text = shown(args);
  if (text.length > MAX_SHOWN_LENGTH)
    return `A person has to approve each call, and cannot be shown arguments of more than ${MAX_SHOWN_LENGTH} characters.`;
  const id = crypto.randomUUID();
  await store.put(id, digestOf(tool, args, caller), Date.now() + LIFETIME_MS);
  const { name, description } = tool.definition;
  return { kind: 'question', id, message: `Run ${name}?\n${description}\n\nArguments: ${text}` };
}
