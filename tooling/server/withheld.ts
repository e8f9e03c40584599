import { isDeepStrictEqual } from 'node:util';
import type { Config } from '../../shared/registry/config.ts';
import { ConfigError } from '../../shared/registry/errors.ts';

/**
 * The tools whose new settings wait only for a fault elsewhere. Their old settings may let out what is now meant to be
 * hidden, and new ones from a faulty file are not to be trusted, so they are served under neither.
 */
export function toolsToWithhold(served: Config, config: Config, failure: unknown): string[] {
  const cause = failure instanceof Error ? failure.cause : undefined;
  const faulty = new Set(cause instanceof ConfigError ? cause.issues.map(({ path }) => path[1]) : []);
  return Object.entries(served.tools).flatMap(([name, old]) => {
    const now = config.tools[name];
    const stays = isDeepStrictEqual(old, now) || (faulty.has(name) && now?.enabled);
    return old.enabled && !stays ? [name] : [];
  });
}
