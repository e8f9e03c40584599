import { distance } from 'fastest-levenshtein';
import { isShown, nameColumns } from '../../registry/column-names.ts';
import { Undeliverable, type ResultColumn } from '../../registry/source.ts';
import type { OutputRules } from '../../registry/tool.ts';

const SHORTEST_NAME = 3;

/** One letter wrong, missing or extra, or two swapped. Phone1 and Phone2 are two names. */
function isSlip(a: string, b: string): boolean {
  if (a.replace(/\d/g, '') === b.replace(/\d/g, '') || Math.min(a.length, b.length) < SHORTEST_NAME) return false;
  const at = a.split('').findIndex((letter, index) => letter !== b[index]);
  return distance(a, b) === 1 || b === a.slice(0, at) + a.charAt(at + 1) + a.charAt(at) + a.slice(at + 2);
}

/** Where a result's shape is unknown, no scan can find a misspelt hidden name, and the column that it meant would leave. */
export function refuseIfMisspelt(columns: ResultColumn[], rules: OutputRules): void {
  const names = nameColumns(columns);
  const absent = rules.hidden.filter((hidden) => !names.some(({ aliases }) => aliases.includes(hidden)));
  const unlisted = names.filter(({ aliases }) => isShown(aliases, rules) && !rules.listed!.includes(aliases[1]!));
  if (unlisted.some(({ aliases }) => absent.some((hidden) => isSlip(hidden, aliases[1]!))))
    throw new Undeliverable('one of its columns is named almost as one that the config hides, which may be misspelt');
}
