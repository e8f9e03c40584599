import { useWindowEvent } from '@mantine/hooks';
import { createContext, use, useState, type Dispatch, type ReactNode, type SetStateAction } from 'react';
import { changesBetween } from '../../project/edit/settings.ts';
import type { Draft } from '../drafts.ts';
import type { Switch } from '../saving.ts';
import { NO_FILTERS, type Filters } from './catalog/search.ts';

type State<Value> = [Value, Dispatch<SetStateAction<Value>>];

/** What outlives a page, so that moving between pages loses nothing. Drafts and switches are by tool name. */
interface Session {
  drafts: State<ReadonlyMap<string, Draft>>;
  switches: State<ReadonlyMap<string, Switch>>;
  filters: State<Filters>;
  claims: State<[name: string, value: string][]>;
}

/** A draft that changes nothing is not kept. */
export function withDraft(
  drafts: ReadonlyMap<string, Draft>,
  tool: string,
  draft: Draft | undefined,
): Map<string, Draft> {
  const next = new Map(drafts);
  if (draft && (draft.name !== tool || changesBetween(draft.base, draft.settings).length > 0)) next.set(tool, draft);
  else next.delete(tool);
  return next;
}

const Context = createContext<Session | undefined>(undefined);

export function useSession(): Session {
  return use(Context)!;
}

export function SessionProvider({ children }: { children: ReactNode }): ReactNode {
  const session: Session = {
    drafts: useState<ReadonlyMap<string, Draft>>(new Map()),
    switches: useState<ReadonlyMap<string, Switch>>(new Map()),
    filters: useState(NO_FILTERS),
    claims: useState<[string, string][]>([]),
  };
  useWindowEvent('beforeunload', (event) => {
    if (session.drafts[0].size + session.switches[0].size > 0) event.preventDefault();
  });
  return <Context value={session}>{children}</Context>;
}
