import { ProcgateError } from '../../shared/registry/errors.ts';
import type { Claims } from '../../shared/runtime/identity/caller.ts';
import { claimsFrom } from '../project/callers.ts';

function parseClaim(given: string): [name: string, value: string] {
  const [, name, value] = /^([^=]+)=(.*)$/s.exec(given) ?? [];
  if (name) return [name, value!];
  throw new ProcgateError(
    `--claim takes name=value, such as sub=alice or "scope=orders.read orders.write", not "${given}".`,
  );
}

/** From `--claim name=value`. */
export function parseClaims(given: string[] | undefined): Claims | undefined {
  return given && claimsFrom(given.map(parseClaim));
}
