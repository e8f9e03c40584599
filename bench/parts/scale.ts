import { interleave, type Case } from '../measure.ts';
import { serve } from '../ours.ts';
import { printTable, ratio, spread } from '../report.ts';
import { running, type Server } from '../server.ts';
import { list, orders, REVISIONS, TOOLS, type Work } from '../work.ts';
import type { Part } from './part.ts';

export const scale: Part = ({ node, database, rounds }) =>
  running([serve(node, database, TOOLS), serve(node, database, 10 * TOOLS)], async ([few, many]) => {
    const pair = (label: string, small: Work, server: Server, large: Work): { label: string; cases: Case[] } => ({
      label,
      cases: [
        { server: few!, work: small, revision: REVISIONS[0] },
        { server, work: large, revision: REVISIONS[0] },
      ],
    });
    const pairs = [
      pair('10 rows, with 200 and 2,000 tools', orders(10), many!, orders(10)),
      pair('`tools/list`, with 200 and 2,000 tools', list(TOOLS), many!, list(10 * TOOLS)),
      pair('1,000 and 10,000 rows', orders(1000), few!, orders(10_000)),
    ];
    const measured = await interleave(
      pairs.flatMap(({ cases }) => cases),
      rounds,
    );
    const rows = pairs.map(({ label, cases }) => {
      const both = cases.map((each) => measured.get(each)!);
      return [label, ...both.map((each) => spread(each.map(({ cpuMs }) => cpuMs))), ratio(both[1]!, both[0]!)];
    });
    printTable(`Ten times as much, on ${database.label}`, ['request', 'CPU, ms', 'at ten times, ms', 'ratio'], rows);
  });
