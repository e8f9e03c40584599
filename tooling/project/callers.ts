import type { Tool } from '../../shared/registry/tool.ts';
import type { Claims } from '../../shared/runtime/identity/caller.ts';

/** A name that is given twice makes an array. */
export function claimsFrom(pairs: [name: string, value: string][]): Claims {
  const claims = new Map<string, string | string[]>();
  for (const [name, value] of pairs) claims.set(name, claims.has(name) ? [claims.get(name)!, value].flat() : value);
  return Object.fromEntries(claims);
}

/** The claims that a tool asks of its caller. Only the scopes' value is known. */
export function claimsNeeded({ scopes, bindings }: Tool): [name: string, value: string][] {
  const names = bindings.flatMap((binding) => (binding.from === 'claim' ? [binding.claim] : []));
  return Object.entries({
    ...(scopes.length > 0 && { scope: scopes.join(' ') }),
    ...Object.fromEntries(names.map((name) => [name, ''])),
  });
}
