import { withChange } from '../../../project/edit/settings.ts';
import type { CatalogRow } from '../../catalog.ts';
import type { Switch } from '../../saving.ts';
import { useSession, withDraft } from '../session.tsx';

export function canSwitch({ enabled, state }: CatalogRow): boolean {
  return enabled || state === 'disabled';
}

export interface Switching {
  /** Less those that the file has overtaken. */
  pending: Switch[];
  isOn: (row: CatalogRow) => boolean;
  isUnsaved: (row: CatalogRow) => boolean;
  turn: (rows: CatalogRow[], enabled: boolean) => void;
  forget: () => void;
}

/** A tool that has a draft is switched in its draft, so that it never goes live without the draft's hidden columns and bounds. */
export function useSwitching(rows: CatalogRow[] = []): Switching {
  const session = useSession();
  const [[switches, setSwitches], [drafts, setDrafts]] = [session.switches, session.drafts];
  const pendingFor = ({ tool, procedure, enabled }: CatalogRow): Switch | undefined => {
    const found = switches.get(tool);
    return found?.procedure === procedure && found.enabled !== enabled ? found : undefined;
  };
  return {
    pending: rows.flatMap((row) => pendingFor(row) ?? []),
    isOn: (row) =>
      drafts.has(row.tool) ? drafts.get(row.tool)!.settings['enabled'] === true : (pendingFor(row) ?? row).enabled,
    isUnsaved: (row) => drafts.has(row.tool) || pendingFor(row) !== undefined,
    turn(some, enabled) {
      const next = new Map(switches);
      for (const { tool, procedure, enabled: saved } of some.filter(canSwitch)) {
        const draft = drafts.get(tool);
        const value = enabled === saved ? draft?.base['enabled'] : enabled;
        if (draft)
          setDrafts((all) =>
            withDraft(all, tool, { ...draft, settings: withChange(draft.settings, { path: ['enabled'], value }) }),
          );
        else if (enabled === saved) next.delete(tool);
        else next.set(tool, { tool, procedure, enabled });
      }
      setSwitches(next);
    },
    forget: () => setSwitches(new Map()),
  };
}
