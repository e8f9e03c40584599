import { useDebouncedValue } from '@mantine/hooks';
import { keepPreviousData, type UseQueryResult } from '@tanstack/react-query';
import { createContext, use, useMemo } from 'react';
import { isSettings, valueAt, withChange, type Settings } from '../../../project/edit/settings.ts';
import type { ToolDetails } from '../../catalog.ts';
import type { Draft } from '../../drafts.ts';
import type { Preview } from '../../preview.ts';
import { useAnswer } from '../api.ts';
import { useSession, withDraft } from '../session.tsx';

const PREVIEW_AFTER_MS = 120;

export interface Editing {
  details: ToolDetails;
  draft: Draft;
  isChanged: boolean;
  preview: UseQueryResult<Preview>;
  replace: (draft: Draft | undefined) => void;
  get: (path: string[]) => unknown;
  /** No value removes the key. So does the key's default, unless the file spells it out. */
  set: (path: string[], value: unknown, fallback?: unknown) => void;
  issueAt: (path: string[]) => string | undefined;
}

export const EditingContext = createContext<Editing | undefined>(undefined);

export function useEditing(): Editing {
  return use(EditingContext)!;
}

/** Removes the maps above a path that have become empty. */
function pruned(settings: Settings, base: Settings, path: string[]): Settings {
  const above = path.slice(0, -1);
  const [now, before] = [valueAt(settings, above), valueAt(base, above)];
  const isEmpty = (value: unknown): boolean => isSettings(value) && Object.keys(value).length === 0;
  // Here an entry with nothing in it is what lets a column out.
  const listsColumn =
    above.length === 2 && above[0] === 'columns' && settings['otherColumns'] === 'hidden' && path.at(-1) !== 'hidden';
  if (above.length === 0 || !isEmpty(now) || isEmpty(before) || listsColumn) return settings;
  return pruned(withChange(settings, { path: above }), base, above);
}

export function useNewEditing(details: ToolDetails): Editing {
  const session = useSession();
  const [[drafts, setDrafts], [switches, setSwitches]] = [session.drafts, session.switches];
  const { tool, enabled } = details.entry;
  // A switch from the catalog shows here, and moves into the draft with the first edit.
  const isSwitched = switches.get(tool)?.enabled === !enabled;
  const first = useMemo(() => {
    const base = details.settings;
    return { tool, name: tool, base, settings: isSwitched ? { ...base, enabled: !enabled } : base };
  }, [details, tool, enabled, isSwitched]);
  const draft = drafts.get(tool) ?? first;
  const [settled] = useDebouncedValue(draft, PREVIEW_AFTER_MS);
  const preview = useAnswer('preview', settled, { placeholderData: keepPreviousData, gcTime: 0 });
  const update = (change: (current: Draft) => Draft | undefined): void => {
    setDrafts((all) => withDraft(all, tool, change(all.get(tool) ?? first)));
    if (switches.has(tool)) setSwitches(new Map([...switches].filter(([name]) => name !== tool)));
  };
  return {
    details,
    draft,
    isChanged: drafts.has(tool) || isSwitched,
    preview,
    replace: (next) => update(() => next),
    get: (path) => valueAt(draft.settings, path),
    set: (path, given, fallback) =>
      update((current) => {
        const value = given === fallback && valueAt(current.base, path) === undefined ? undefined : given;
        const settings = withChange(current.settings, { path, value });
        return { ...current, settings: value === undefined ? pruned(settings, current.base, path) : settings };
      }),
    issueAt: (path) => preview.data?.issues.find((issue) => issue.path.join('\0') === path.join('\0'))?.message,
  };
}
