import mssql from 'mssql';
import type { Connection } from 'tedious';
import type { Driver } from '../connections.ts';
import { Lazy } from '../lazy.ts';
import { connectFailure } from './errors.ts';
import { isBabelfish, ping } from './query.ts';
import { demandsTls } from './settings.ts';
import { hook } from './tds/hooks.ts';

const LOGIN_TIMEOUT_MS = 15_000;
/** A connection that has been idle for longer may have died unnoticed, as it does while a container is frozen. */
const TRUSTED_IDLE_MS = 1000;
const IDLE_TIMEOUT_MS = 10 * 60_000;

/** mssql has these, and leaves them out of its types. */
interface RawPool extends mssql.ConnectionPool {
  config: mssql.config;
  acquire(requester: object): Promise<Connection>;
  release(connection: Connection): void;
  _poolCreate: () => Promise<Connection>;
  _poolDestroy: (connection: Connection) => Promise<void>;
}

/** As it opens, the pool logs in once to test the settings, and logs out. This lends that connection out instead. */
function keepTestConnection(pool: RawPool): void {
  const [create, destroy] = [pool._poolCreate.bind(pool), pool._poolDestroy.bind(pool)];
  const kept: Connection[] = [];
  pool._poolDestroy = async (connection) => (pool.connecting ? void kept.push(connection) : destroy(connection));
  pool._poolCreate = async () => kept.pop() ?? create();
}

export function driverOf(settings: mssql.config): Driver<Connection> {
  const pool = new mssql.ConnectionPool({
    connectionTimeout: LOGIN_TIMEOUT_MS,
    ...settings,
    requestTimeout: 0,
    validateConnection: 'socket',
    pool: { idleTimeoutMillis: IDLE_TIMEOUT_MS, ...settings.pool },
    beforeConnect: (connection) => hook(connection, demandsTls(settings)),
  }) as RawPool;
  keepTestConnection(pool);
  // Each error also reaches the call that it concerns.
  pool.on('error', () => {});
  const opened = new Lazy(() => pool.connect());
  const { server, port = 1433, options } = pool.config;
  const address = options?.instanceName ? `${server}\\${options.instanceName}` : `${server}:${port}`;
  return {
    async acquire() {
      try {
        await opened.get();
        return await pool.acquire(pool);
      } catch (error) {
        throw connectFailure(error, address);
      }
    },
    prepare: (connection, idleMs) =>
      idleMs > TRUSTED_IDLE_MS || isBabelfish(connection) === undefined ? ping(connection) : undefined,
    release(connection, broken) {
      if (broken) connection.close();
      pool.release(connection);
    },
    close: async () => (await opened.take())?.close(),
  };
}
