import { Spellings } from '../../registry/misspelling.ts';
import { Undeliverable } from '../../registry/source.ts';
import type { OutputRules } from '../../registry/tool.ts';

/** The rules for one result. With `spellings`, they note each name that they are applied to. */
export type ResultRules = OutputRules & { spellings?: Spellings };

/** No scan can confirm a hidden name that is a key in JSON, or a column of an unknown shape, so each result has to. */
export function watchingSpellings(rules: OutputRules): ResultRules {
  return rules.listed ? { ...rules, spellings: new Spellings(rules, rules.listed) } : rules;
}

export function refuseIfMisspelt({ hidden, spellings }: ResultRules): void {
  for (const name of hidden) {
    const meant = spellings?.meantBy(name);
    if (!meant) continue;
    throw new Undeliverable('one of its names is almost one that the config hides, which may be misspelt', {
      cause: `The config hides ${name}, and the result has ${meant}. If that may be shown, list it too.`,
    });
  }
}
