import {
  classifyInboundRequest,
  ProtocolErrorCode,
  SUPPORTED_PROTOCOL_VERSIONS,
  type JSONRPCRequest,
} from '@modelcontextprotocol/server';
import type { Tool } from '../../registry/tool.ts';
import { isObject, parseExact } from '../../registry/values/json.ts';
import { traceOf } from '../audit.ts';
import type { Calls } from '../calls.ts';
import type { Caller } from '../identity/caller.ts';
import { EnvelopeEra } from './envelope-era.ts';
import { ACCEPTED, jsonResponse, refusal, type HttpRequest, type HttpResponse } from './http.ts';
import { ResidentServer } from './resident.ts';
import type { Exchange, ServerFactory } from './server.ts';

/** Lambda's limit is 6,291,456 bytes. The rest is for the framing, and for errors in a batch. */
const REPLY_BYTES = 6_000_000;
const MAX_BATCH = 20;
const MAX_ID_LENGTH = 1000;
const UTF8 = new TextDecoder('utf-8', { fatal: true });

export interface Answer extends HttpResponse {
  /** Set if the body was one call, refused for want of this tool's scopes. */
  lacksScopes?: Tool;
}

function isRequest(message: unknown): message is JSONRPCRequest {
  return isObject(message) && 'method' in message && 'id' in message;
}

function isCall(message: unknown): message is JSONRPCRequest {
  return isRequest(message) && message.method === 'tools/call';
}

function flawOf(message: unknown): string | undefined {
  if (!isCall(message)) return undefined;
  if (typeof message.params?.['name'] !== 'string') return 'Invalid params: "name" must be the name of a tool.';
  return isObject(message.params['arguments'] ?? {})
    ? undefined
    : 'Invalid params: "arguments" must be a JSON object, and not a string, an array or any other value.';
}

/** Takes the arguments out of a message, so that they reach the tool as they were sent. */
function takeArguments(message: unknown): Record<string, unknown> {
  const params = isCall(message) ? message.params : undefined;
  const args = params?.['arguments'];
  // Clients send null for no arguments. Anything else that is no object stays, for the SDK to refuse.
  if (params && (args === null || isObject(args))) params['arguments'] = {};
  return isObject(args) ? args : {};
}

function pastLimits(messages: unknown[]): string | undefined {
  if (messages.length > MAX_BATCH) return `A batch holds at most ${MAX_BATCH} messages.`;
  const longId = messages.filter(isRequest).some(({ id }) => typeof id === 'string' && id.length > MAX_ID_LENGTH);
  return longId ? `A request id has at most ${MAX_ID_LENGTH} characters.` : undefined;
}

/** Answers the JSON-RPC in a request's body, in the revision that it is written in. */
export class Messages {
  readonly #handshake: ResidentServer;
  readonly #envelope: EnvelopeEra;
  readonly #calls: Calls;

  constructor(factory: ServerFactory, calls: Calls) {
    this.#calls = calls;
    this.#handshake = new ResidentServer(factory, 'handshake');
    this.#envelope = new EnvelopeEra(factory);
  }

  async answer(request: HttpRequest, caller: Caller | undefined): Promise<Answer> {
    let body: unknown;
    try {
      body = parseExact(typeof request.body === 'string' ? request.body : UTF8.decode(request.body));
    } catch {
      return refusal(400, 'Parse error: the body is not valid JSON in UTF-8.', { code: ProtocolErrorCode.ParseError });
    }
    const messages: unknown[] = Array.isArray(body) ? body : [body];
    const excess = pastLimits(messages);
    if (excess) return refusal(400, excess, { code: ProtocolErrorCode.InvalidRequest });
    const { headers, deadline } = request;
    const exchanges = messages.map((message): Exchange => ({
      flaw: flawOf(message),
      args: takeArguments(message),
      caller,
      headers,
      deadline,
      replyBytes: REPLY_BYTES / messages.length,
    }));
    const response = await this.#route(request, body, messages, exchanges);
    for (const [index, message] of messages.entries()) {
      if (!isCall(message) || exchanges[index]!.called) continue;
      const name = message.params?.['name'];
      const trace = traceOf(message.params?._meta?.['traceparent'], headers);
      this.#calls.recordMalformed({ name: typeof name === 'string' ? name : '', caller, trace });
    }
    return Array.isArray(body) ? response : { ...response, lacksScopes: exchanges[0]!.lacksScopes };
  }

  async #route(request: HttpRequest, body: unknown, messages: unknown[], exchanges: Exchange[]): Promise<HttpResponse> {
    const version = request.headers['mcp-protocol-version'];
    const route = classifyInboundRequest({ httpMethod: 'POST', protocolVersionHeader: version, body });
    if (route.kind === 'reject' && Array.isArray(body))
      return refusal(route.httpStatus, route.message, { code: route.code });
    if (route.kind !== 'legacy') return this.#envelope.answer(request, route, body, exchanges[0]!);
    if (version !== undefined && route.reason !== 'initialize' && !SUPPORTED_PROTOCOL_VERSIONS.includes(version)) {
      return refusal(
        400,
        `Unsupported protocol version. Supported with a handshake: ${SUPPORTED_PROTOCOL_VERSIONS.join(', ')}.`,
      );
    }
    const replies: string[] = [];
    // Notifications stop here: with no sessions, one caller's cancellation could name another's request.
    for (const [index, message] of messages.entries()) {
      if (isRequest(message)) replies.push(await this.#handshake.answer(message, exchanges[index]!));
    }
    if (replies.length === 0) return ACCEPTED;
    return jsonResponse(200, Array.isArray(body) ? `[${replies.join(',')}]` : replies[0]!);
  }
}
