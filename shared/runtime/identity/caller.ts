import type { Auth } from '../../registry/config.ts';
import { escapeUnits } from '../../registry/escape.ts';
import type { Tool } from '../../registry/tool.ts';
import { stringifyExact } from '../../registry/values/json.ts';

export type Claims = Record<string, unknown>;

export interface Caller {
  /** The user, or the client if it acts for none. */
  id: string;
  client: string | undefined;
  scopes: Set<string>;
  claims: Claims;
}

/** What was granted to the client. Cognito and Auth0 use the first, Entra ID and Okta the second. */
export const SCOPE_CLAIMS = ['scope', 'scp'];
/** All that the subject may do, whatever they consented to: Entra's app roles and Auth0's permissions. */
const ROLE_CLAIMS = ['roles', 'permissions'];
/** By RFC 9068 and Cognito, Okta, Entra ID v2 and Auth0, and Entra ID v1. */
const CLIENT_CLAIMS = ['client_id', 'cid', 'azp', 'appid'];

/** Whether the issuer wrote the claim at all, even as a blank. */
export function mentions(claims: Claims, name: string): boolean {
  return Object.hasOwn(claims, name) && claims[name] !== null && claims[name] !== undefined;
}

function isBlank(value: unknown): boolean {
  return typeof value === 'string' && value.trim() === '';
}

/** Undefined for a claim that is absent, null or blank. */
export function claimOf(claims: Claims, name: string): unknown {
  return mentions(claims, name) && !isBlank(claims[name]) ? claims[name] : undefined;
}

function textOf(value: unknown): string {
  return typeof value === 'string' ? value : stringifyExact(value);
}

/** Cognito puts its resource server's id in front of each scope. Another server's id is not taken off. */
function scopesOf(claims: Claims, auth: Auth | undefined): Set<string> {
  const prefixes = auth ? [auth.scopePrefix, `${auth.audience}/`, auth.resource && `${auth.resource}/`] : [];
  // An empty scope is a grant of nothing, so it shuts out the roles too.
  const names = SCOPE_CLAIMS.some((name) => mentions(claims, name)) ? SCOPE_CLAIMS : ROLE_CLAIMS;
  const given = names.flatMap((name) => {
    const value = claims[name];
    return typeof value === 'string'
      ? value.split(' ')
      : Array.isArray(value)
        ? value.filter((item) => typeof item === 'string')
        : [];
  });
  const bare = given.flatMap((scope) =>
    prefixes.flatMap((prefix) => (prefix && scope.startsWith(prefix) ? [scope.slice(prefix.length)] : [])),
  );
  return new Set([...given, ...bare]);
}

export function callerOf(claims: Claims, auth: Auth | undefined): Caller {
  const client = CLIENT_CLAIMS.map((name) => claimOf(claims, name)).find((value) => typeof value === 'string');
  return { id: textOf(claimOf(claims, 'sub') ?? client ?? ''), client, scopes: scopesOf(claims, auth), claims };
}

export function hasScopes(caller: Caller | undefined, tool: Tool): boolean {
  return tool.scopes.every((scope) => caller?.scopes.has(scope));
}

function hasClaims(caller: Caller | undefined, tool: Tool): boolean {
  return tool.bindings.every(
    (binding) => binding.from !== 'claim' || (caller && claimOf(caller.claims, binding.claim) !== undefined),
  );
}

export function mayCall(caller: Caller | undefined, tool: Tool): boolean {
  return hasScopes(caller, tool) && hasClaims(caller, tool);
}

/** What a `Claims` parameter gets: an entry for each value, and for each element of an array, unless it is null or blank. */
export function claimsJson({ claims }: Caller): string {
  const entries = Object.entries(claims).flatMap(([name, value]) =>
    [value]
      .flat()
      .flatMap((element) => (element === null || isBlank(element) ? [] : [{ name, value: textOf(element) }])),
  );
  // Escaped, so that any name fits a varchar parameter.
  return JSON.stringify(entries).replace(/[\u0080-\uffff]/g, escapeUnits);
}
