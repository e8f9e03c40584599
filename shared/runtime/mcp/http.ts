export interface HttpRequest {
  method: string;
  path: string;
  /** With names in lower case. */
  headers: Record<string, string | undefined>;
  body: string | Buffer;
  /** Present only if the gateway's authorizer has verified the token's signature. */
  verifiedClaims?: Record<string, unknown>;
  /** When all work must have ended, in milliseconds since the epoch. */
  deadline: number;
}

export interface HttpResponse {
  statusCode: number;
  headers: Record<string, string>;
  body: string;
}

export const MCP_PATH = '/mcp';
export const MAX_REQUEST_BYTES = 4 * 1024 * 1024;
/** A name that the `Mcp-Name` header carries as it is. */
export const PLAIN_NAME = /^[\w-]+$/;

/** JSON-RPC's code for an error that the server defines. */
const SERVER_ERROR = -32_000;

export const ACCEPTED: HttpResponse = { statusCode: 202, headers: {}, body: '' };

export function jsonResponse(statusCode: number, body: string, headers?: Record<string, string>): HttpResponse {
  return { statusCode, headers: { 'content-type': 'application/json', 'cache-control': 'no-store', ...headers }, body };
}

export function refusal(
  statusCode: number,
  message: string,
  { code = SERVER_ERROR, id = null, headers }: { code?: number; id?: unknown; headers?: Record<string, string> } = {},
): HttpResponse {
  return jsonResponse(statusCode, JSON.stringify({ jsonrpc: '2.0', id, error: { code, message } }), headers);
}

export const TOO_LARGE = refusal(413, `The request is larger than the limit of ${MAX_REQUEST_BYTES} bytes.`);
