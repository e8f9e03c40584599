import type { Database } from '../database.ts';
import { interleave, type Case } from '../measure.ts';
import type { Assets } from '../project.ts';
import { FIGURES, figuresOf, printTable, ratio } from '../report.ts';

export interface Run {
  database: Database;
  /** The Node for every server that needs one. */
  node: string;
  rounds: number;
  /** Synthesized on first use. */
  assets(): Assets;
}

export type Part = (run: Run) => Promise<void>;

/** Measures groups of cases, and prints each case's CPU as a multiple of that of the first in its group. */
export async function sideBySide(title: string, groups: Case[][], rounds: number): Promise<void> {
  const measured = await interleave(groups.flat(), rounds);
  const rows = groups.flatMap((group) =>
    group.map((each, index) => [
      ...(index === 0 ? [each.work.label, each.revision] : ['', '']),
      each.server.product.name,
      ...figuresOf(measured.get(each)!),
      index === 0 ? '' : ratio(measured.get(each)!, measured.get(group[0]!)!),
    ]),
  );
  printTable(title, ['request', 'revision', 'server', ...FIGURES, 'CPU over the first'], rows);
}
