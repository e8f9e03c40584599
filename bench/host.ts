import type { Handler } from '../functions/mcp/handler.ts';

// Stands in for Lambda's runtime client: each request becomes an event, and the whole reply goes back as JSON.

// Not imported, as in AWS's client: an import of it would load fetch as well.
const { createServer } = process.getBuiltinModule('node:http');

const FUNCTION_MS = 29_000;

const { handler } = (await import(`${process.env['LAMBDA_TASK_ROOT']}/index.mjs`)) as { handler: Handler };

createServer((request, response) => {
  let body = '';
  request.setEncoding('utf8').on('data', (text: string) => (body += text));
  request.on('end', () => {
    const event = {
      rawPath: request.url!,
      headers: request.headers as Record<string, string>,
      body,
      isBase64Encoded: false,
      requestContext: { http: { method: request.method! }, authorizer: { jwt: { claims: {} } } },
    };
    void handler(event, { getRemainingTimeInMillis: () => FUNCTION_MS }).then((reply) =>
      response.end(JSON.stringify(reply)),
    );
  });
}).listen(Number(process.argv[2]), '127.0.0.1');
