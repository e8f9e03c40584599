import { existsSync, renameSync, rmSync } from 'node:fs';
import { parentPort, workerData } from 'node:worker_threads';
import { PGlite } from '@electric-sql/pglite';

// PGlite blocks its thread while it works, so it has one of its own, which can be ended.

/** Messages of PostgreSQL's wire protocol, or a step in the life of a session. */
export type Order = Uint8Array | 'endSession' | 'close';
export type Answer = Uint8Array | 'done';

export interface Setup {
  directory: string;
  /** The comment that a new database gets. */
  mark: string;
  /** The bytes that have been sent from here, and have not yet reached the client. */
  inFlight: Int32Array;
}

const MAX_IN_FLIGHT = 1_000_000;

const { directory, mark, inFlight } = workerData as Setup;
const port = parentPort!;

/** Made under another name, so that an interrupted first start leaves nothing half made. */
async function create(): Promise<void> {
  const draft = `${directory}.new`;
  rmSync(draft, { recursive: true, force: true });
  const created = await PGlite.create(draft);
  await created.exec(`COMMENT ON DATABASE postgres IS '${mark}'`);
  await created.close();
  renameSync(draft, directory);
}

if (!existsSync(directory)) await create();
const database = await PGlite.create(directory);

/** Waits for the client, so that a large result is never held whole. */
function send(bytes: Uint8Array): void {
  for (let held; (held = Atomics.load(inFlight, 0)) > MAX_IN_FLIGHT;) Atomics.wait(inFlight, 0, held);
  Atomics.add(inFlight, 0, bytes.length);
  // The bytes lie in PGlite's memory. Their copy is handed over, so that this thread has none to collect.
  const copy = bytes.slice();
  port.postMessage(copy, [copy.buffer]);
}

async function carryOut(order: Order): Promise<void> {
  if (order === 'close') await database.close();
  else if (order === 'endSession') await database.exec('ROLLBACK');
  else await database.execProtocolRawStream(order, { onRawData: send });
}

port.on('message', (order: Order) => void carryOut(order).then(() => port.postMessage('done')));
port.postMessage('done');
