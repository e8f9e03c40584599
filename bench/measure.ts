import type { Server } from './server.ts';
import { check, requestOf, type Revision, type Work } from './work.ts';

const WARM_UP = { requests: 4000, ms: 3000 };
const ROUND = { requests: Infinity, ms: 500 };
const LEAST_REQUESTS = 3;

export interface Case {
  server: Server;
  work: Work;
  revision: Revision;
}

export interface Round {
  /** For each request. */
  cpuMs: number;
  latencies: number[];
  peakMb: number;
}

/** Gives a function that sends the request, checks its answer, and gives its latency. */
export function sender({ server, work, revision }: Case): () => Promise<number> {
  const request = requestOf(work, revision);
  let checked: Buffer | undefined;
  return async () => {
    const sent = performance.now();
    const reply = await server.post(request);
    const latency = performance.now() - sent;
    try {
      if (!checked?.equals(reply)) check(reply.toString(), work, server.product);
    } catch (cause) {
      throw new Error(`${server.product.name} answered wrongly: ${work.label}, ${revision}`, { cause });
    }
    checked = reply;
    return latency;
  };
}

async function round(server: Server, send: () => Promise<number>, limit: typeof ROUND): Promise<Round> {
  server.peakMb();
  const [cpuBefore, end] = [server.cpuMs(), performance.now() + limit.ms];
  const latencies: number[] = [];
  while (latencies.length < LEAST_REQUESTS || (latencies.length < limit.requests && performance.now() < end))
    latencies.push(await send());
  return { cpuMs: (server.cpuMs() - cpuBefore) / latencies.length, latencies, peakMb: server.peakMb() };
}

/** Warms every case up, and then takes them in turn, so that a slow spell of the machine falls on all alike. */
export async function interleave(cases: Case[], rounds: number): Promise<Map<Case, Round[]>> {
  const runs = cases.map((each) => ({ each, send: sender(each), measured: [] as Round[] }));
  for (const { each, send } of runs) await round(each.server, send, WARM_UP);
  for (let count = 0; count < rounds; count++)
    for (const { each, send, measured } of runs) measured.push(await round(each.server, send, ROUND));
  return new Map(runs.map(({ each, measured }) => [each, measured]));
}
