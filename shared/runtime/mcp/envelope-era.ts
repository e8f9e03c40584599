import {
  createMcpHandler,
  ProtocolErrorCode,
  type InboundClassificationOutcome,
  type JSONRPCRequest,
  type McpHttpHandler,
} from '@modelcontextprotocol/server';
import { ACCEPTED, jsonResponse, MCP_PATH, PLAIN_NAME, refusal, type HttpRequest, type HttpResponse } from './http.ts';
import { ResidentServer } from './resident.ts';
import { ENVELOPE_REVISION, replyJson, type Exchange, type Reply, type ServerFactory } from './server.ts';

const PROTOCOL_HEADERS = ['content-type', 'mcp-protocol-version', 'mcp-method', 'mcp-name'];
const NOT_HEADER_TEXT = /[^\t\x20-\x7e]/g;

const SERVED_METHODS = new Set(['server/discover', 'tools/list', 'tools/call']);

/** Whether the headers repeat the body letter for letter, which leaves the SDK's HTTP handler nothing to refuse. */
function isPlain({ method, params }: JSONRPCRequest, headers: HttpRequest['headers']): boolean {
  const name = headers['mcp-name'] ?? '';
  return (
    SERVED_METHODS.has(method) &&
    headers['mcp-protocol-version'] === ENVELOPE_REVISION &&
    headers['mcp-method'] === method &&
    (method !== 'tools/call' || (name === params?.['name'] && PLAIN_NAME.test(name)))
  );
}

/**
 * Serves 2026-07-28. The SDK's HTTP handler makes a server, a `Request` and a `Response` each time, which adds half
 * to the cost of a small call, so it gets only the requests that it has to judge. Both ways lead to the same handlers.
 */
export class EnvelopeEra {
  readonly #exchanges = new WeakMap<Request, Exchange>();
  readonly #handler: McpHttpHandler;
  readonly #resident: ResidentServer;

  constructor(createServer: ServerFactory) {
    this.#resident = new ResidentServer(createServer, 'envelope');
    this.#handler = createMcpHandler(
      ({ requestInfo }) => createServer(() => this.#exchanges.get(requestInfo!)!, 'envelope'),
      { legacy: 'reject' },
    );
  }

  async answer(
    { headers }: HttpRequest,
    route: InboundClassificationOutcome,
    message: unknown,
    exchange: Exchange,
  ): Promise<HttpResponse> {
    return route.kind === 'modern' && route.messageKind === 'request' && isPlain(route.message, headers)
      ? jsonResponse(200, await this.#resident.answer(route.message, exchange))
      : this.#throughHandler(headers, message, exchange);
  }

  async #throughHandler(headers: HttpRequest['headers'], message: unknown, exchange: Exchange): Promise<HttpResponse> {
    const given = PROTOCOL_HEADERS.filter((name) => headers[name] !== undefined);
    const request = new Request(`http://localhost${MCP_PATH}`, {
      method: 'POST',
      headers: given.map((name): [string, string] => [name, headers[name]!.replace(NOT_HEADER_TEXT, '?')]),
    });
    this.#exchanges.set(request, exchange);
    const response = await this.#handler.fetch(request, { parsedBody: message });
    if (!response.body) return { ...ACCEPTED, statusCode: response.status };
    if (response.headers.get('content-type') === 'text/event-stream') {
      // A subscription would hold the function until it timed out.
      await response.body.cancel();
      return refusal(404, 'This server opens no streams.', {
        code: ProtocolErrorCode.MethodNotFound,
        id: (message as Reply).id,
      });
    }
    return jsonResponse(response.status, replyJson((await response.json()) as Reply, exchange));
  }
}
