import { PROTOCOL_VERSION_META_KEY } from '@modelcontextprotocol/server';
import type { HttpApiEvent } from '../../functions/mcp/handler.ts';
import { isObject } from '../../shared/registry/values/json.ts';
import { MCP_PATH, PLAIN_NAME } from '../../shared/runtime/mcp/http.ts';

/** As much of a message as it takes to carry it. The handler checks the rest. */
export interface Outline {
  id?: unknown;
  method?: unknown;
  params?: { name?: unknown; uri?: unknown; requestId?: unknown; _meta?: Record<string, unknown> };
}

export function outlineOf(text: string): Outline {
  try {
    const message: unknown = JSON.parse(text);
    return isObject(message) ? message : {};
  } catch {
    return {};
  }
}

function nameHeader(name: string): string {
  return PLAIN_NAME.test(name) ? name : `=?base64?${Buffer.from(name).toString('base64')}?=`;
}

/** Over HTTP, a 2026-07-28 request repeats these parts of its body as headers. */
function envelopeHeaders({ method, params }: Outline): Record<string, string> {
  const [version, name] = [params?._meta?.[PROTOCOL_VERSION_META_KEY], params?.name ?? params?.uri];
  if (typeof version !== 'string' || typeof method !== 'string') return {};
  return {
    'mcp-protocol-version': version,
    'mcp-method': method,
    ...(typeof name === 'string' && { 'mcp-name': nameHeader(name) }),
  };
}

/** The line goes in as it was sent, so that a long number keeps its digits. */
export function eventOf(line: Buffer, outline: Outline): HttpApiEvent {
  return {
    rawPath: MCP_PATH,
    headers: { 'content-type': 'application/json', ...envelopeHeaders(outline) },
    body: line.toString('base64'),
    isBase64Encoded: true,
    requestContext: { http: { method: 'POST' } },
  };
}
