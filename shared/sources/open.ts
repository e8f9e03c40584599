import type { Login, Source } from '../registry/source.ts';
import { engineOf } from './url.ts';

/** Loads only the driver that the URL needs. Nothing connects until the source is used. */
export async function openSource(url: string, login?: Login): Promise<Source> {
  const { open } = await (engineOf(url) === 'postgres'
    ? import('./postgres/index.ts')
    : import('./sqlserver/index.ts'));
  return open(url.trim(), login);
}

/** Opens a database for the length of some work. */
export async function usingSource<T>(
  url: string,
  login: Login | undefined,
  work: (source: Source) => Promise<T>,
): Promise<T> {
  const source = await openSource(url, login);
  return work(source).finally(() => source.close());
}
