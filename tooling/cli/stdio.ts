import { addAbortSignal } from 'node:stream';
import { createHandler, type Handler } from '../../functions/mcp/handler.ts';
import { messageOf } from '../../shared/registry/errors.ts';
import type { Registry } from '../../shared/registry/tool.ts';
import { callerOf, type Claims, mayCall } from '../../shared/runtime/identity/caller.ts';
import { jsonLog } from '../../shared/runtime/log.ts';
import { MAX_REQUEST_BYTES } from '../../shared/runtime/mcp/http.ts';
import type { Project } from '../project/project.ts';
import { keepLive } from '../server/live.ts';
import { sharingCalls } from '../server/recent-calls.ts';
import { linesOf } from '../stdio/lines.ts';
import { Relay } from '../stdio/relay.ts';
import { reserveStandardOutput } from '../stdio/standard-output.ts';
import { parseClaims } from './claims.ts';
import { interrupted } from './interrupt.ts';
import { count, tell } from './output.ts';

/** How long a provider's own timers and connections may keep the process, once its last call is answered. */
const LINGER_MS = 1000;

export interface StdioOptions {
  claim?: string[];
}

function summary({ tools, auth }: Registry, claims: Claims | undefined): string {
  const caller = claims && callerOf(claims, auth);
  const listed = tools.filter((tool) => mayCall(caller, tool)).length;
  return count(listed, 'tool') + (listed < tools.length ? ` (--claim can open ${tools.length - listed} more)` : '');
}

async function readUntil(stopped: AbortSignal, relay: Relay): Promise<void> {
  try {
    for await (const line of linesOf(addAbortSignal(stopped, process.stdin), MAX_REQUEST_BYTES)) relay.take(line);
  } catch (error) {
    if (!stopped.aborted) throw error;
  } finally {
    await relay.finished();
  }
}

export async function stdio(project: Project, options: StdioOptions): Promise<void> {
  const stopping = new AbortController();
  const send = reserveStandardOutput(() => stopping.abort());
  const [claims, registry] = [parseClaims(options.claim), project.registry()];
  const log = sharingCalls(jsonLog(process.stderr), project, 'stdio');
  await project.withSource(async (source) => {
    const live = await keepLive<Handler>(project, registry, {
      source,
      log,
      // No token is asked of someone who holds the database's own credentials.
      build: (from, services) =>
        createHandler(from, { ...services, actAs: claims ? callerOf(claims, from.auth) : 'nobody' }),
      summary: (changed) => summary(changed, claims),
      tell,
    });
    // A desktop client starts its servers once, perhaps before the network is up.
    const connecting = source.connect().catch((error: unknown) => tell(`${messageOf(error)}\nEach call tries again.`));
    void interrupted().then(() => stopping.abort());
    tell(`Serving ${summary(registry, claims)} on standard input and output.`);
    await readUntil(stopping.signal, new Relay(live.current, send, log));
    live.stop();
    await connecting;
  }, tell);
  setTimeout(() => process.exit(), LINGER_MS).unref();
}
