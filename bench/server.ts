import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, openSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { Agent, request } from 'node:http';
import { connect, createServer, type AddressInfo } from 'node:net';
import path from 'node:path';
import { buffer } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { scratchFolder } from './scratch.ts';
import type { Answers, Request } from './work.ts';

export const HOST = '127.0.0.1';
const POLL_MS = 2;
const START_LIMIT_MS = 60_000;
const REQUEST_LIMIT_MS = 60_000;
/** Written to /proc/PID/clear_refs, it starts the peak of resident memory anew. */
const RESET_PEAK = '5';

/** A program that serves MCP at /mcp on loopback. It gets no environment but its own. */
export interface Product extends Answers {
  name: string;
  command(port: string): string[];
  cwd: string;
  env?: Record<string, string>;
  headers?: Record<string, string>;
}

/** A running product, over one keep-alive connection. Its figures come from /proc, so this needs Linux. */
export interface Server {
  product: Product;
  /** By `performance.now()`. */
  spawnedAt: number;
  post(request: Request): Promise<Buffer>;
  /** Of all its threads, so far. */
  cpuMs(): number;
  /** The most resident memory since the last time that this was asked. */
  peakMb(): number;
  stop(): Promise<unknown>;
}

async function freePort(): Promise<number> {
  const server = createServer();
  await once(server.listen(0, HOST), 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}

function accepts(port: number): Promise<boolean> {
  const socket = connect(port, HOST);
  return once(socket, 'connect').then(
    () => Boolean(socket.destroy()),
    () => false,
  );
}

export async function start(product: Product): Promise<Server> {
  const port = await freePort();
  const [program, ...args] = product.command(String(port));
  const logFile = path.join(scratchFolder(), 'log');
  const log = openSync(logFile, 'w');
  const spawnedAt = performance.now();
  const child = spawn(program!, args, { cwd: product.cwd, env: product.env ?? {}, stdio: ['ignore', log, log] });
  closeSync(log);
  const kill = (): boolean => child.kill();
  process.once('exit', kill);
  const exited = once(child, 'exit').finally(() => process.off('exit', kill));
  while (!(await accepts(port))) {
    if (child.exitCode !== null || performance.now() - spawnedAt > START_LIMIT_MS)
      throw new Error(`${product.name} did not start:\n${readFileSync(logFile, 'utf8').slice(-2000)}`);
    await sleep(POLL_MS);
  }
  const agent = new Agent({ keepAlive: true, maxSockets: 1 });
  const read = (file: string): string => readFileSync(`/proc/${child.pid}/${file}`, 'utf8');
  return {
    product,
    spawnedAt,
    post: ({ body, headers }) =>
      new Promise((resolve, reject) => {
        const options = { method: 'POST', agent, headers: { ...headers, ...product.headers } };
        const sending = request(`http://${HOST}:${port}/mcp`, options, (response) => resolve(buffer(response)));
        sending.setTimeout(REQUEST_LIMIT_MS, () => sending.destroy(new Error(`${product.name} did not answer`)));
        sending.on('error', reject).end(body);
      }),
    cpuMs: () =>
      readdirSync(`/proc/${child.pid}/task`).reduce(
        (sum, task) => sum + Number.parseInt(read(`task/${task}/schedstat`)) / 1e6,
        0,
      ),
    peakMb() {
      const kilobytes = Number(/VmHWM:\s*(\d+)/.exec(read('status'))![1]);
      writeFileSync(`/proc/${child.pid}/clear_refs`, RESET_PEAK);
      return kilobytes / 1024;
    },
    stop() {
      agent.destroy();
      kill();
      return exited;
    },
  };
}

export async function running<T>(products: Product[], use: (servers: Server[]) => Promise<T>): Promise<T> {
  const servers = await Promise.all(products.map(start));
  return use(servers).finally(() => Promise.all(servers.map((server) => server.stop())));
}
