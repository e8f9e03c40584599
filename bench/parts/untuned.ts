import { bundle } from '../ours.ts';
import { toolbox } from '../peers.ts';
import { running } from '../server.ts';
import { CLAIMS, LONG_TEXT, PROVIDER, RAW_JSON, REVISIONS, TABLE_PARAMETER, TOOLS, WIDE_ROWS } from '../work.ts';
import { sideBySide, type Part } from './part.ts';

/** Toolbox has no table parameters and no providers, and its claims need a real issuer. */
const SHARED = [WIDE_ROWS, LONG_TEXT, RAW_JSON];
const OURS_ALONE = [TABLE_PARAMETER, PROVIDER, CLAIMS];

export const untuned: Part = async (run) => {
  const { node, database, rounds } = run;
  const procedures = SHARED.map(({ call }) => call!.name);
  const products = [bundle(node, database, run.assets().mixed), toolbox(node, database, TOOLS, procedures)];
  await running(products, (servers) => {
    const groups = [...SHARED, ...OURS_ALONE].map((work) =>
      servers.slice(0, SHARED.includes(work) ? 2 : 1).map((server) => ({ server, work, revision: REVISIONS[0] })),
    );
    return sideBySide(`Other calls on ${database.label}`, groups, rounds);
  });
};
