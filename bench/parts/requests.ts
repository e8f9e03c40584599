import { bundle, serve } from '../ours.ts';
import { dbhub, toolbox } from '../peers.ts';
import { running } from '../server.ts';
import { list, orders, REVISIONS, TOOLS } from '../work.ts';
import { sideBySide, type Part } from './part.ts';

export const requests: Part = async (run) => {
  const { node, database, rounds } = run;
  const products = [
    serve(node, database, TOOLS),
    bundle(node, database, run.assets().many),
    toolbox(node, database, TOOLS),
    dbhub(node, database, TOOLS),
  ];
  await running(products, (servers) => {
    const groups = [orders(10), orders(2000), list(TOOLS)].flatMap((work) =>
      REVISIONS.map((revision) => servers.map((server) => ({ server, work, revision }))),
    );
    return sideBySide(`Requests on ${database.label}, with ${TOOLS} tools`, groups, rounds);
  });
};
