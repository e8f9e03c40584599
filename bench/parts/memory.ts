import assert from 'node:assert/strict';
import { times } from '../data.ts';
import { sender } from '../measure.ts';
import { bundle, withSecret } from '../ours.ts';
import { printTable } from '../report.ts';
import { running } from '../server.ts';
import { CLAIMS, list, LONG_TEXT, orders, PROVIDER, RAW_JSON, REVISIONS, TOOLS, WIDE_ROWS } from '../work.ts';
import type { Part } from './part.ts';

const FUNCTION_MB = 256;
/** Over the second half of the calls. */
const MOST_GROWTH = 1.1;
const STAGES = 8;
const CALLS_A_STAGE = 1000;

/** Twenty-five requests, so that the revisions take turns at each. */
const MIX = [
  ...times(5, () => [orders(10), CLAIMS, PROVIDER]).flat(),
  ...times(3, () => [orders(100), list(TOOLS)]).flat(),
  orders(2000),
  WIDE_ROWS,
  LONG_TEXT,
  RAW_JSON,
];

export const memory: Part = async (run) => {
  const { node, database } = run;
  const product = await withSecret(bundle(node, database, run.assets().mixed, FUNCTION_MB), database);
  await running([product], async ([server]) => {
    const senders = times(MIX.length * REVISIONS.length, (index) =>
      sender({ server: server!, work: MIX[index % MIX.length]!, revision: REVISIONS[index % REVISIONS.length]! }),
    );
    const peaks: number[] = [];
    for (let call = 1; call <= STAGES * CALLS_A_STAGE; call++) {
      await senders[call % senders.length]!();
      if (call % CALLS_A_STAGE === 0) peaks.push(server!.peakMb());
    }
    printTable(
      `Memory of a ${FUNCTION_MB} MB function on ${database.label}`,
      ['mixed calls', ...times(STAGES, (stage) => ((stage + 1) * CALLS_A_STAGE).toLocaleString('en'))],
      [['peak, MB', ...peaks.map((peak) => peak.toFixed(0))]],
    );
    assert(Math.max(...peaks) < FUNCTION_MB, 'The bundle has outgrown its function');
    assert(peaks.at(-1)! < peaks[STAGES / 2 - 1]! * MOST_GROWTH, "The bundle's memory is still growing");
  });
};
