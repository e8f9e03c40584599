import { suggest } from '../suggest.ts';
import type { Problems } from './problems.ts';

export function childPath(path: string, key: string): string {
  return path ? `${path}.${key}` : key;
}

/** Finds the value for each name, without regard to case, and reports every key that is not one of them. */
export function matchProperties(
  given: Record<string, unknown>,
  names: readonly string[],
  path: string,
  problems: Problems,
): Map<string, unknown> {
  const matched = new Map<string, unknown>();
  for (const key of Object.keys(given)) {
    const name = names.includes(key) ? key : names.find((candidate) => candidate.toLowerCase() === key.toLowerCase());
    if (name === undefined) {
      const known = (): string => (names.length ? `Allowed: ${names.join(', ')}` : 'This tool takes no arguments');
      problems.add(childPath(path, key), () => `unknown property.${suggest(key, names)} ${known()}`);
    } else if (matched.has(name)) problems.add(childPath(path, name), 'is given twice, in different letter case');
    else matched.set(name, given[key]);
  }
  return matched;
}
