import { execFileSync } from 'node:child_process';
import { sender } from '../measure.ts';
import { bundle, emptyFunction, withSecret } from '../ours.ts';
import { dbhub, toolbox } from '../peers.ts';
import { printTable, ratio, spread } from '../report.ts';
import { running, type Product } from '../server.ts';
import { orders, REVISIONS, TOOLS, type Revision } from '../work.ts';
import type { Part, Run } from './part.ts';

const WORK = orders(10);

interface Start {
  cpuMs: number;
  wallMs: number;
  peakMb: number;
}

function firstResult(product: Product, revision: Revision): Promise<Start> {
  return running([product], async ([server]) => {
    const sent = performance.now();
    const latency = await sender({ server: server!, work: WORK, revision })();
    return { cpuMs: server!.cpuMs(), wallMs: sent + latency - server!.spawnedAt, peakMb: server!.peakMb() };
  });
}

export function versionOf(node: string): string {
  return execFileSync(node, ['--version'], { encoding: 'utf8' }).trim().slice(1);
}

/** Builds of Node differ widely in their own start, so this also runs on the one that runs the benchmark. */
function onEachNode({ node, database }: Run, name: string, asset: string): Product[] {
  return [...new Set([node, process.execPath])].map((program) => ({
    ...bundle(program, database, asset),
    name: `${name} on Node ${versionOf(program)}`,
  }));
}

export const start: Part = async (run) => {
  const { node, database, rounds } = run;
  const [one, many] = [run.assets().one, run.assets().many].map((asset) => onEachNode(run, 'the bundle', asset));
  const fetching = (products: Product[]): Promise<Product[]> =>
    Promise.all(products.map((product) => withSecret(product, database)));
  const floor = onEachNode(run, 'an empty function', emptyFunction(WORK));
  const peer = toolbox(node, database, TOOLS);
  const all = [peer, dbhub(node, database, TOOLS), ...many!, ...(await fetching(many!)), ...floor];
  const groups = [
    { tools: TOOLS, revision: REVISIONS[0], products: all },
    { tools: TOOLS, revision: REVISIONS[1], products: [peer, ...many!] },
    { tools: 1, revision: REVISIONS[0], products: [toolbox(node, database, 1), ...one!, ...(await fetching(one!))] },
  ].map((group) => ({ ...group, starts: group.products.map((): Start[] => []) }));
  // The first round only brings the files into the page cache.
  for (let round = 0; round <= rounds; round++) {
    for (const { revision, products, starts } of groups) {
      for (const [index, product] of products.entries()) {
        const measured = await firstResult(product, revision);
        if (round > 0) starts[index]!.push(measured);
      }
    }
  }
  const rows = groups.flatMap(({ tools, revision, products, starts }) =>
    products.map(({ name }, index) => [
      ...(index === 0 ? [String(tools), revision] : ['', '']),
      name,
      ...(['cpuMs', 'wallMs', 'peakMb'] as const).map((key) => spread(starts[index]!.map((each) => each[key]))),
      index === 0 ? '' : ratio(starts[0]!, starts[index]!),
    ]),
  );
  printTable(
    `Start to first result on ${database.label}`,
    ['tools', 'revision', 'server', 'CPU, ms', 'wait, ms', 'peak, MB', "Toolbox's CPU over this"],
    rows,
  );
};
