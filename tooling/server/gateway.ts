import { isUtf8 } from 'node:buffer';
import { createServer, type IncomingMessage, type Server, type ServerResponse } from 'node:http';
import { messageOf } from '../../shared/registry/errors.ts';
import { bearerToken } from '../../shared/runtime/identity/token.ts';
import type { Log } from '../../shared/runtime/log.ts';
import { hostnameOf } from '../../shared/runtime/mcp/gate.ts';
import { MAX_REQUEST_BYTES, refusal, TOO_LARGE, type HttpResponse } from '../../shared/runtime/mcp/http.ts';
import { sendReply } from './reply.ts';
import type { Site } from './site.ts';

/** Undefined as soon as the body is too large. The rest is still read, so that the client sees the refusal. */
function readBody(request: IncomingMessage): Promise<Buffer | undefined> {
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = [];
    let size = 0;
    request.on('data', (chunk: Buffer) => {
      size += chunk.length;
      if (size > MAX_REQUEST_BYTES) resolve(undefined);
      else chunks.push(chunk);
    });
    request.on('end', () => resolve(Buffer.concat(chunks))).on('error', reject);
  });
}

async function answer(request: IncomingMessage, site: Site, log: Log): Promise<HttpResponse> {
  if (!site.answersTo(hostnameOf(`http://${request.headers.host}`)))
    return refusal(403, 'Requests for this Host are not allowed.');
  const token = bearerToken(request.headers.authorization);
  let signed: boolean | undefined;
  try {
    signed = token !== undefined && (await site.authorizer?.(token));
  } catch (error) {
    log({ type: 'failure', message: `The issuer's keys could not be fetched: ${messageOf(error)}` });
    return refusal(503, "The issuer's keys could not be fetched, so no token can be checked.");
  }
  const body = await readBody(request);
  if (!body) return TOO_LARGE;
  const isBase64Encoded = !isUtf8(body);
  return site.handler({
    rawPath: request.url!.split('?', 1)[0]!,
    headers: request.headers as Record<string, string>,
    body: body.toString(isBase64Encoded ? 'base64' : 'utf8'),
    isBase64Encoded,
    requestContext: { http: { method: request.method! }, ...(signed && { authorizer: { jwt: { claims: {} } } }) },
  });
}

/** Plays API Gateway: each request becomes an event for the Lambda's own handler. */
export function createGateway(currentSite: () => Site, log: Log): Server {
  const respond = async (request: IncomingMessage, response: ServerResponse): Promise<void> => {
    const reply = await answer(request, currentSite(), log).catch((error: unknown) => {
      log({ type: 'failure', message: messageOf(error) });
      return refusal(500, 'Internal error.');
    });
    sendReply(response, reply);
  };
  return createServer((request, response) => void respond(request, response));
}
