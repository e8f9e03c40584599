import { distance } from 'fastest-levenshtein';
import { isShown, nameColumns } from './column-names.ts';
import type { OutputRules } from './tool.ts';

const SHORTEST_NAME = 3;
/** Keys come and go with the data, and many short words are one letter apart: pin and min, token and taken. */
const SHORTEST_KEY = 6;

/** Underscores apart, one letter wrong, missing or extra, or two swapped. Phone1 and Phone2 are two names. */
function isSlip(typed: string, found: string): boolean {
  const [a, b] = [typed.replaceAll('_', ''), found.replaceAll('_', '')];
  if (a === b) return true;
  if (Math.abs(a.length - b.length) > 1 || Math.min(a.length, b.length) < SHORTEST_NAME) return false;
  if (a.replace(/\d/g, '') === b.replace(/\d/g, '')) return false;
  const at = a.split('').findIndex((letter, index) => letter !== b[index]);
  return distance(a, b) === 1 || b === a.slice(0, at) + a.charAt(at + 1) + a.charAt(at) + a.slice(at + 2);
}

/** Looks among a result's names for one that the config meant to hide and misspelt, since that would leave. */
export class Spellings {
  /** The hidden names that have not been met. */
  readonly absent: Set<string>;
  readonly #rules: Pick<OutputRules, 'hidden' | 'only'>;
  readonly #listed: string[];
  readonly #shown = new Set<string>();

  /** A name that is `listed` is known to be shown. */
  constructor(rules: Pick<OutputRules, 'hidden' | 'only'>, listed: string[]) {
    this.absent = new Set(rules.hidden);
    this.#rules = rules;
    this.#listed = listed;
  }

  /** In lower case, and without `_RawJSON`. */
  addName(name: string, shown: boolean): void {
    this.absent.delete(name);
    if (shown) this.#shown.add(name);
  }

  /** A key in JSON. */
  addKey(name: string, shown: boolean): void {
    this.addName(name, shown && name.length >= SHORTEST_KEY);
  }

  addColumns(columns: readonly { name: string }[]): void {
    for (const { aliases } of nameColumns(columns)) {
      for (const alias of aliases) this.absent.delete(alias);
      this.addName(aliases[1]!, isShown(aliases, this.#rules));
    }
  }

  /** The shown name that a hidden one, which was never met, probably meant. */
  meantBy(hidden: string): string | undefined {
    if (!this.absent.has(hidden)) return undefined;
    return [...this.#shown].find((name) => isSlip(hidden, name) && !this.#listed.includes(name));
  }
}
