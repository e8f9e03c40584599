import { Checkbox, Group, Kbd, NativeSelect, TextInput } from '@mantine/core';
import { useHotkeys } from '@mantine/hooks';
import { IconSearch } from '@tabler/icons-react';
import { useRef, type ReactNode } from 'react';
import { EFFECTS } from '../parts/effect.tsx';
import { useSession } from '../session.tsx';
import type { Filters } from './search.ts';

const STATES = { enabled: 'Enabled', disabled: 'Disabled', unusable: 'Cannot be a tool', missing: 'Not in the lock' };

export function FilterBar({ schemas }: { schemas: string[] }): ReactNode {
  const [filters, setFilters] = useSession().filters;
  const change = (part: Partial<Filters>): void => setFilters({ ...filters, ...part });
  const search = useRef<HTMLInputElement>(null);
  useHotkeys([['/', () => search.current?.select()]]);
  const choice = (key: 'schema' | 'state' | 'effect', label: string, options: string[][]): ReactNode => (
    <NativeSelect
      aria-label={label}
      maw={200}
      value={filters[key]}
      onChange={({ target }) => change({ [key]: target.value })}
      data={[['', `Any ${key}`], ...options].map(([value, text]) => ({ value: value!, label: text! }))}
    />
  );
  return (
    <Group gap="sm" flex="none">
      <TextInput
        ref={search}
        type="search"
        aria-label="Search"
        placeholder="Search names, descriptions and parameters"
        leftSection={<IconSearch size={16} />}
        rightSection={
          !filters.text && (
            <Kbd size="xs" aria-hidden>
              /
            </Kbd>
          )
        }
        flex="1 1 280px"
        autoFocus
        value={filters.text}
        onChange={({ target }) => change({ text: target.value })}
      />
      {choice(
        'schema',
        'Schema',
        schemas.map((schema) => [schema, schema]),
      )}
      {choice('state', 'State', Object.entries(STATES))}
      {choice(
        'effect',
        'Effect',
        Object.entries(EFFECTS).map(([effect, { label }]) => [effect, label]),
      )}
      <Checkbox
        ml={6}
        label="Drifted"
        checked={filters.drifted}
        onChange={({ target }) => change({ drifted: target.checked })}
      />
      <Checkbox
        ml={6}
        label="No description"
        checked={filters.undescribed}
        onChange={({ target }) => change({ undescribed: target.checked })}
      />
    </Group>
  );
}
