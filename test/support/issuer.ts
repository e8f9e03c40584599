import { generateKeyPairSync, sign } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';

export const AUDIENCE = 'https://mcp.example.com/mcp';

const encode = (part) => Buffer.from(typeof part === 'string' ? part : JSON.stringify(part)).toString('base64url');
/** For a function behind the gateway, which has checked the signature already. */
export const unsignedToken = (claims) => [{ alg: 'RS256' }, claims, 'signature'].map(encode).join('.');
export const newKey = (kid) => ({ kid, ...generateKeyPairSync('rsa', { modulusLength: 2048 }) });

/** A token issuer on loopback, with a discovery document and keys that a test can change. */
export async function startIssuer() {
  const issuer = { keys: [newKey('first')], down: false, fetches: 0, metadata: {} };
  const server = createServer((request, response) => {
    issuer.fetches++;
    const keys = issuer.keys.map(({ kid, publicKey }) => ({ ...publicKey.export({ format: 'jwk' }), kid, use: 'sig' }));
    const documents = {
      '/keys': { keys },
      '/.well-known/openid-configuration': { issuer: issuer.url, jwks_uri: `${issuer.url}/keys`, ...issuer.metadata },
    };
    response
      .writeHead(issuer.down ? 500 : 200, { 'content-type': 'application/json' })
      .end(JSON.stringify(documents[request.url] ?? {}));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return Object.assign(issuer, {
    url: `http://127.0.0.1:${server.address().port}`,
    /** A claim that is undefined is left out. `raw` is more members, as JSON text. */
    token(claims, { key = issuer.keys[0], header = {}, raw = '' } = {}) {
      const all = { iss: issuer.url, aud: AUDIENCE, exp: Math.floor(Date.now() / 1000) + 900, ...claims };
      const signed = `${encode({ alg: 'RS256', typ: 'JWT', kid: key.kid, ...header })}.${encode(`${JSON.stringify(all).slice(0, -1)}${raw}}`)}`;
      return `${signed}.${sign('sha256', Buffer.from(signed), key.privateKey).toString('base64url')}`;
    },
    auth: (more = '') => `auth: { issuer: "${issuer.url}", audience: "${AUDIENCE}"${more} }\n`,
    close: () => server.close().closeAllConnections(),
  });
}
