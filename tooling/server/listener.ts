import { once } from 'node:events';
import type { Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { messageOf, ProcgateError } from '../../shared/registry/errors.ts';

const SWEEP_MS = 200;

export interface Listener {
  origin: string;
  /** Lets the requests that are under way finish. */
  close: () => Promise<void>;
}

export function parsePort(port: string): number {
  if (!/^\d{1,5}$/.test(port) || Number(port) > 65_535)
    throw new ProcgateError(`The port must be a number from 0 to 65535, not "${port}".`);
  return Number(port);
}

/** `setting` is how the user chooses the port. */
export async function listen(
  server: Server,
  { host, port }: { host: string; port: number },
  setting: string,
): Promise<Listener> {
  try {
    await once(server.listen(port, host), 'listening');
  } catch (error) {
    const taken = (error as NodeJS.ErrnoException).code === 'EADDRINUSE';
    throw new ProcgateError(
      `Cannot listen on port ${port} of ${host}: ${taken ? 'it is in use' : messageOf(error)}. Choose another with ${setting}.`,
    );
  }
  const { address, family, port: chosen } = server.address() as AddressInfo;
  return {
    origin: `http://${family === 'IPv6' ? `[${address}]` : address}:${chosen}`,
    async close() {
      const sweep = setInterval(() => server.closeIdleConnections(), SWEEP_MS);
      await once(server.close(), 'close');
      clearInterval(sweep);
    },
  };
}
