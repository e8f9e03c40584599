import { messageOf } from '../shared/registry/errors.ts';
import type { Server } from './server.ts';
import { check, requestOf, type Revision, type Work } from './work.ts';

/** In the server's own time, so that a busy machine does not leave it colder. */
const WARM_UP = { requests: 4000, cpuMs: 2000 };
const ROUND_MS = 500;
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
    } catch (error) {
      const how = messageOf(error).slice(0, 1000);
      throw new Error(`${server.product.name} answered wrongly: ${work.label}, ${revision}. ${how}`);
    }
    checked = reply;
    return latency;
  };
}

async function warmUp(server: Server, send: () => Promise<number>): Promise<void> {
  const end = server.cpuMs() + WARM_UP.cpuMs;
  for (let count = 0; count < WARM_UP.requests && server.cpuMs() < end; count++) await send();
}

async function round(server: Server, send: () => Promise<number>): Promise<Round> {
  server.peakMb();
  const [cpuBefore, end] = [server.cpuMs(), performance.now() + ROUND_MS];
  const latencies: number[] = [];
  while (latencies.length < LEAST_REQUESTS || performance.now() < end) latencies.push(await send());
  return { cpuMs: (server.cpuMs() - cpuBefore) / latencies.length, latencies, peakMb: server.peakMb() };
}

/** Warms every case up, and then takes them in turn, so that a slow spell of the machine falls on all alike. */
export async function interleave(cases: Case[], rounds: number): Promise<Map<Case, Round[]>> {
  const runs = cases.map((each) => ({ each, send: sender(each), measured: [] as Round[] }));
  for (const { each, send } of runs) await warmUp(each.server, send);
  for (let count = 0; count < rounds; count++)
    for (const { each, send, measured } of runs) measured.push(await round(each.server, send));
  return new Map(runs.map(({ each, measured }) => [each, measured]));
}
