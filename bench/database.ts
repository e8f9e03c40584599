import { digestOf } from '../shared/project/digest.ts';
import type { Engine } from '../shared/registry/lock.ts';
import { usingSource } from '../shared/sources/open.ts';
import { engineOf } from '../shared/sources/url.ts';
import { script } from './data.ts';

export interface Database {
  engine: Engine;
  label: string;
  /** Without TLS, as for every product. */
  url: URL;
}

/** A database of the benchmark's own on this server. It is named after its contents, and kept for the next run. */
export async function benchDatabase(server: string): Promise<Database> {
  const engine = engineOf(server);
  const name = `procgate_bench_${digestOf(script(engine)).slice(0, 8)}`;
  await usingSource(server, undefined, (source) => source.ensureDatabase(name));
  const search = engine === 'sqlserver' ? 'encrypt=false' : 'sslmode=disable';
  const url = Object.assign(new URL(server), { pathname: name, search });
  url.port ||= engine === 'sqlserver' ? '1433' : '5432';
  return { engine, label: engine === 'sqlserver' ? 'T-SQL' : 'PostgreSQL', url };
}

export function loginOf({ url }: Database): { username: string; password: string } {
  return { username: decodeURIComponent(url.username), password: decodeURIComponent(url.password) };
}
