import { Alert, Anchor, Button, EmptyState, Group, Text } from '@mantine/core';
import { IconDatabaseOff, IconSearchOff } from '@tabler/icons-react';
import { useDeferredValue, useMemo, useState, type ReactNode } from 'react';
import { Link } from 'wouter';
import type { CatalogRow } from '../../catalog.ts';
import { useAnswer } from '../api.ts';
import { useComparison } from '../drift.tsx';
import { counted, PageTitle } from '../parts/layout.tsx';
import { SaveDialog, useReview } from '../parts/save-dialog.tsx';
import { Loaded } from '../parts/states.tsx';
import { useSession } from '../session.tsx';
import { FilterBar } from './filters.tsx';
import { NO_FILTERS, searcher } from './search.ts';
import { useSwitching, type Switching } from './switches.ts';
import { CatalogTable } from './table.tsx';

function Catalog({ rows, switching }: { rows: CatalogRow[]; switching: Switching }): ReactNode {
  const [filters, setFilters] = useSession().filters;
  const { turn } = switching;
  const [selected, setSelected] = useState<ReadonlySet<string>>(new Set());
  const comparison = useComparison().data;
  const drifted = useMemo(() => new Set(comparison?.drifted.map(({ procedure }) => procedure)), [comparison]);
  const search = useMemo(() => searcher(rows), [rows]);
  const schemas = useMemo(() => [...new Set(rows.map(({ schema }) => schema))], [rows]);
  const typed = useDeferredValue(filters);
  const found = useMemo(() => search(typed, drifted), [search, typed, drifted]);
  // What a filter hides is never switched unseen.
  const chosen = found.filter(({ tool }) => selected.has(tool));

  const select = (some: CatalogRow[], on: boolean): void => {
    const next = new Set(selected);
    for (const { tool } of some) next[on ? 'add' : 'delete'](tool);
    setSelected(next);
  };

  if (rows.length === 0)
    return (
      <EmptyState
        mt={80}
        icon={<IconDatabaseOff />}
        title="No procedures yet"
        description="The last scan found none that this login can see."
      >
        <EmptyState.Actions>
          <Button component={Link} href="/drift">
            Go to rescan
          </Button>
        </EmptyState.Actions>
      </EmptyState>
    );
  return (
    <>
      <FilterBar schemas={schemas} />
      <div className="card" style={{ flex: 1, minHeight: 260 }}>
        <Group className="card-title" gap="xs">
          <Text size="sm" c="dimmed" role="status" mr="xs">
            {found.length < rows.length ? `${found.length.toLocaleString('en')} of ` : ''}
            {counted(rows.length, 'tool')}
            {chosen.length > 0 && `, ${chosen.length.toLocaleString('en')} selected`}
          </Text>
          {chosen.length > 0 && (
            <>
              <Button size="compact-sm" variant="default" onClick={() => turn(chosen, true)}>
                Enable selected
              </Button>
              <Button size="compact-sm" variant="default" onClick={() => turn(chosen, false)}>
                Disable selected
              </Button>
            </>
          )}
        </Group>
        {found.length > 0 ? (
          <CatalogTable rows={found} drifted={drifted} selected={selected} onSelect={select} switching={switching} />
        ) : (
          <EmptyState
            mt={80}
            icon={<IconSearchOff />}
            title="Nothing matches"
            description="Try fewer words, or other filters."
          >
            <EmptyState.Actions>
              <Button variant="default" onClick={() => setFilters(NO_FILTERS)}>
                Clear the filters
              </Button>
            </EmptyState.Actions>
          </EmptyState>
        )}
      </div>
    </>
  );
}

export function CatalogPage(): ReactNode {
  const catalog = useAnswer('catalog', null);
  const switching = useSwitching(catalog.data);
  const { pending, forget } = switching;
  const review = useReview(pending.length > 0);
  const drafted = [...useSession().drafts[0].keys()];
  const enabled = catalog.data?.filter(({ state }) => state === 'enabled').length;

  return (
    <>
      <PageTitle
        title="Catalog"
        about={`Every procedure and provider method.${enabled === undefined ? '' : ` Agents get the ${enabled.toLocaleString('en')} that ${enabled === 1 ? 'is' : 'are'} enabled.`}`}
      >
        {pending.length > 0 && (
          <>
            <Text size="sm">{counted(pending.length, 'unsaved switch', 'unsaved switches')}</Text>
            <Button variant="default" onClick={forget}>
              Discard
            </Button>
            <Button onClick={review.open}>Review and save</Button>
          </>
        )}
      </PageTitle>
      {drafted.length > 0 && (
        <Alert flex="none" py="xs" role="note">
          These have unsaved edits, which are saved, switch and all, on their own pages:
          {drafted.map((tool) => (
            <Anchor key={tool} component={Link} href={`/tools/${tool}`} inherit underline="always" c="inherit" ml="xs">
              {tool}
            </Anchor>
          ))}
        </Alert>
      )}
      <Loaded query={catalog} what="the catalog">
        {(rows) => <Catalog rows={rows} switching={switching} />}
      </Loaded>
      <SaveDialog edit={review.isOpen ? { switches: pending } : undefined} onClose={review.close} onSaved={forget} />
    </>
  );
}
