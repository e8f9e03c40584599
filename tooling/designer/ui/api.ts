import { QueryClient, useQuery, type UseQueryOptions, type UseQueryResult } from '@tanstack/react-query';
import type { Input, Operations } from '../api.ts';

type Name = keyof Operations;
export type Output<Operation extends Name> = Awaited<ReturnType<Operations[Operation]>>;

/** Answers are kept until the project's files change. Loopback works with no network. */
export const queries = new QueryClient({
  defaultOptions: {
    queries: { staleTime: Infinity, retry: false, networkMode: 'always', structuralSharing: false },
    mutations: { networkMode: 'always' },
  },
});

export async function ask<Operation extends Name>(
  name: Operation,
  input: Input<Operation>,
): Promise<Output<Operation>> {
  const request = { method: 'POST', headers: { 'content-type': 'application/json' }, body: JSON.stringify(input) };
  // The query holds the token.
  const response = await fetch(`api/${name}${location.search}`, request).catch((cause: unknown) => {
    throw new Error('The Designer does not answer. If it has stopped, start it again and open its new link.', {
      cause,
    });
  });
  if (!response.ok) throw new Error(await response.text());
  return (await response.json()) as Output<Operation>;
}

export function useAnswer<Operation extends Name>(
  name: Operation,
  input: Input<Operation>,
  options?: Omit<UseQueryOptions<Output<Operation>>, 'queryKey' | 'queryFn'>,
): UseQueryResult<Output<Operation>> {
  return useQuery({ queryKey: [name, input], queryFn: () => ask(name, input), ...options });
}

let seen: string | undefined;

/** Asks everything again if the files have changed, here or elsewhere. It waits for all but the slow comparison. */
export async function catchUp(): Promise<string> {
  const [previous, revision] = [seen, await ask('revision', null)];
  seen = revision;
  if (previous === undefined || previous === revision) return revision;
  await queries.invalidateQueries({ predicate: ({ queryKey: [name] }) => name !== 'revision' && name !== 'compare' });
  void queries.invalidateQueries({ queryKey: ['compare'] });
  return revision;
}
