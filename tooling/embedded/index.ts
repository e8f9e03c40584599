import { existsSync } from 'node:fs';
import { Socket } from 'node:net';
import path from 'node:path';
import pg from 'pg';
import type { Source } from '../../shared/registry/source.ts';
import { Lazy } from '../../shared/sources/lazy.ts';
import { postgresSource } from '../../shared/sources/postgres/index.ts';
import type { Clients } from '../../shared/sources/postgres/pool.ts';
import { Host } from './host.ts';
import { claim, findOwner } from './owner.ts';

/** An owner that exits turns its waiting clients away, and they look for the next one. */
const MAX_ATTEMPTS = 20;
const DATA_FOLDER = 'postgres';

function socketTo(address: string): Socket {
  const socket = new Socket();
  const connect = socket.connect.bind(socket);
  // pg would connect to a host and a port.
  return Object.assign(socket, { connect: () => connect(address) });
}

/** Reaches the embedded database through whichever process has it open, and opens it if none has. */
class EmbeddedClients implements Clients {
  readonly name = 'the embedded database';
  readonly #folder: string;
  #address = new Lazy(() => this.#locate());
  #host: Host | undefined;
  #closed = false;

  constructor(folder: string) {
    this.#folder = folder;
  }

  async #locate(): Promise<string> {
    const owners = path.join(this.#folder, 'owner');
    while (!this.#host && !this.#closed) {
      const owner = await findOwner(owners);
      if ('address' in owner) return owner.address;
      const host = new Host(path.join(this.#folder, DATA_FOLDER));
      await host.listen();
      if (claim(owners, owner.vacant, host.address)) this.#host = host;
      else await host.close();
    }
    if (!this.#host) throw new Error('it has been closed');
    return this.#host.address;
  }

  async acquire(): Promise<pg.Client> {
    for (let attempt = 1; ; attempt++) {
      const lookUp = this.#address;
      const address = await lookUp.get();
      const client = new pg.Client({ stream: () => socketTo(address), user: 'postgres', ssl: false }).on(
        'error',
        () => {},
      );
      try {
        await client.connect();
        return client;
      } catch (error) {
        if (error instanceof pg.DatabaseError || attempt === MAX_ATTEMPTS || this.#closed) throw error;
        if (this.#address === lookUp) this.#address = new Lazy(() => this.#locate());
      }
    }
  }

  /** The database has one session, so nobody keeps it between calls. */
  release(client: pg.Client): void {
    void client.end();
  }

  async close(): Promise<void> {
    this.#closed = true;
    await this.#address.take();
    await this.#host?.close();
  }
}

export function openEmbedded(folder: string, progress: (step: string) => void): Source {
  if (!existsSync(path.join(folder, DATA_FOLDER)))
    progress('Creating the embedded database, since PROCGATE_DATABASE_URL is not set. This takes a few seconds, once.');
  return postgresSource(new EmbeddedClients(folder));
}
