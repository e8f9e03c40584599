import type { ServerResponse } from 'node:http';
import type { HttpResponse } from '../../shared/runtime/mcp/http.ts';

const MOST_BYTES_A_UNIT = 3;
const LEAST_BYTES = 64 * 1024;

/** Kept from one reply for the next. Measuring a long text and allocating for it took a third of a listing's time. */
let spare: Buffer | undefined;

export function sendReply(response: ServerResponse, { statusCode, headers, body }: HttpResponse): void {
  const needed = Math.max(LEAST_BYTES, body.length * MOST_BYTES_A_UNIT);
  const buffer = spare && spare.length >= needed ? spare : Buffer.allocUnsafeSlow(needed);
  spare = undefined;
  const length = buffer.write(body);
  response.writeHead(statusCode, { ...headers, 'content-length': length });
  // Not before the socket has taken all of it, or a slow client would get part of the next caller's reply.
  response.end(buffer.subarray(0, length), () => (spare = buffer));
}
