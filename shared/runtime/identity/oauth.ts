import type { Auth } from '../../registry/config.ts';
import { isLoopback } from '../../registry/loopback.ts';
import { scopesOf, type Tool } from '../../registry/tool.ts';
import { hostnameOf } from '../mcp/gate.ts';
import { jsonResponse, MCP_PATH, refusal, type HttpRequest, type HttpResponse } from '../mcp/http.ts';

export const RESOURCE_METADATA = '/.well-known/oauth-protected-resource';
export const SERVER_METADATA = '/.well-known/oauth-authorization-server';
export const METADATA_PATHS = [RESOURCE_METADATA, RESOURCE_METADATA + MCP_PATH, SERVER_METADATA];
const COGNITO_ISSUER = /^https:\/\/(?:issuer-)?cognito-idp\./;

/** The URL that clients know this server by, where the config says. */
export function configuredResource({ resource, audience }: Auth): string | undefined {
  return resource ?? (/^https?:\/\//.test(audience) && URL.canParse(audience) ? audience : undefined);
}

/** What a client needs in order to sign in: the metadata of RFC 9728, and the challenges of RFC 6750. */
export class OAuth {
  readonly auth: Auth;
  readonly #prefix: string;
  readonly #scopes: string[];

  constructor(auth: Auth, tools: Tool[]) {
    this.auth = auth;
    this.#prefix =
      auth.scopePrefix ?? (auth.cognitoDomain || COGNITO_ISSUER.test(auth.issuer) ? `${auth.audience}/` : '');
    this.#scopes = this.#asRequested(scopesOf(tools));
  }

  #asRequested(scopes: string[]): string[] {
    return scopes.map((scope) => this.#prefix + scope);
  }

  #origin({ headers: { host = '' } }: HttpRequest): string {
    const hostname = hostnameOf(`http://${host}`);
    if (isLoopback(hostname)) return new URL(`http://${host}`).origin;
    return new URL(configuredResource(this.auth) ?? `https://${hostname ? host : 'localhost'}`).origin;
  }

  /** Undefined unless the request is for a metadata document. They are public, so any page may read them. */
  metadata(request: HttpRequest): HttpResponse | undefined {
    if (request.method !== 'GET') return undefined;
    const { issuer, cognitoDomain } = this.auth;
    const origin = this.#origin(request);
    const scopes = this.#scopes.length > 0 ? { scopes_supported: this.#scopes } : {};
    const document = (members: object): HttpResponse =>
      jsonResponse(200, JSON.stringify({ ...members, ...scopes }), { 'access-control-allow-origin': '*' });
    if (request.path === RESOURCE_METADATA || request.path === RESOURCE_METADATA + MCP_PATH) {
      const resource = configuredResource(this.auth) ?? origin + MCP_PATH;
      return document({
        resource,
        authorization_servers: [cognitoDomain ? origin : issuer],
        bearer_methods_supported: ['header'],
      });
    }
    if (request.path !== SERVER_METADATA || !cognitoDomain) return undefined;
    // Cognito's own document leaves out PKCE, and MCP clients then refuse to use it.
    return document({
      issuer: origin,
      authorization_endpoint: new URL('/oauth2/authorize', cognitoDomain).href,
      token_endpoint: new URL('/oauth2/token', cognitoDomain).href,
      response_types_supported: ['code'],
      grant_types_supported: ['authorization_code', 'refresh_token', 'client_credentials'],
      token_endpoint_auth_methods_supported: ['none', 'client_secret_basic', 'client_secret_post'],
      code_challenge_methods_supported: ['S256'],
    });
  }

  #challenge(status: number, message: string, request: HttpRequest, parameters: Record<string, string>): HttpResponse {
    const all = { ...parameters, resource_metadata: this.#origin(request) + RESOURCE_METADATA + MCP_PATH };
    const challenge = Object.entries(all).map(([name, value]) => `${name}="${value.replace(/[^ !#-[\]-~]/g, '')}"`);
    return refusal(status, `${message}.`, { headers: { 'www-authenticate': `Bearer ${challenge.join(', ')}` } });
  }

  /** With no `flaw`, no token was sent, and the challenge names no error. */
  unauthorized(request: HttpRequest, flaw: string | undefined): HttpResponse {
    return this.#challenge(
      401,
      flaw ?? 'This server needs a bearer token',
      request,
      flaw ? { error: 'invalid_token', error_description: flaw } : {},
    );
  }

  /** Names the scopes that the caller has too, so that a client which asks for just these loses none. */
  insufficientScope(request: HttpRequest, tool: Tool, held: Set<string>): HttpResponse {
    const kept = this.#scopes.filter((scope) => held.has(scope.slice(this.#prefix.length)));
    const scope = [...new Set([...this.#asRequested(tool.scopes), ...kept])].join(' ');
    return this.#challenge(403, 'The token lacks a scope that this tool needs', request, {
      error: 'insufficient_scope',
      scope,
    });
  }
}
