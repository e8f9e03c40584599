import { messageOf, ProcgateError } from '../../shared/registry/errors.ts';
import { isSecureUrl } from '../../shared/registry/loopback.ts';
import { isObject } from '../../shared/registry/values/json.ts';

/** As long as the gateway waits, for a function that has to start first. */
const TIMEOUT_MS = 30_000;

export interface Answer {
  status: number;
  headers: Headers;
  /** Empty unless the body is a JSON object. */
  body: Record<string, unknown>;
}

/** A token is sent to it, or a person signs in at it, so it needs TLS. */
export function secureUrl(text: unknown, what: string): URL {
  if (typeof text === 'string' && isSecureUrl(text)) return new URL(text);
  throw new ProcgateError(`${what} must be an https URL, and is ${JSON.stringify(text) ?? 'missing'}.`);
}

/** Redirects are not followed, since MCP clients drop a token when they follow one. */
export async function probe(url: URL, init: RequestInit = {}): Promise<Answer> {
  try {
    const response = await fetch(url, { ...init, redirect: 'manual', signal: AbortSignal.timeout(TIMEOUT_MS) });
    const body: unknown = await response.json().catch(() => undefined);
    return { status: response.status, headers: response.headers, body: isObject(body) ? body : {} };
  } catch (error) {
    throw new ProcgateError(`${url.origin} did not answer: ${messageOf((error as Error).cause ?? error)}`);
  }
}

export function listTools(url: URL, token?: string): Promise<Answer> {
  return probe(url, {
    method: 'POST',
    headers: {
      'content-type': 'application/json',
      accept: 'application/json, text/event-stream',
      ...(token && { authorization: `Bearer ${token}` }),
    },
    body: JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/list' }),
  });
}
