import { Anchor, Badge, Checkbox, Group, Switch, Table, Text } from '@mantine/core';
import { useVirtualizer } from '@tanstack/react-virtual';
import { useEffect, useRef, type ReactNode } from 'react';
import { Link } from 'wouter';
import type { CatalogRow } from '../../catalog.ts';
import { EffectBadge } from '../parts/effect.tsx';
import { useSession } from '../session.tsx';
import { canSwitch, type Switching } from './switches.ts';

const ROW_HEIGHT = 54;

interface Props {
  rows: CatalogRow[];
  drifted: ReadonlySet<string>;
  selected: ReadonlySet<string>;
  onSelect: (rows: CatalogRow[], selected: boolean) => void;
  switching: Switching;
}

function Row({
  row,
  index,
  drifted,
  selected,
  onSelect,
  switching,
}: Props & { row: CatalogRow; index: number }): ReactNode {
  const { tool, procedure, state, description, fault } = row;

  const trouble = state === 'unusable' || state === 'missing' ? row.note : fault;
  return (
    <Table.Tr h={ROW_HEIGHT} aria-rowindex={index + 2}>
      <Table.Td>
        <Checkbox
          size="xs"
          aria-label={`Select ${tool}`}
          checked={selected.has(tool)}
          onChange={({ target }) => onSelect([row], target.checked)}
        />
      </Table.Td>
      <Table.Td>
        <Switch
          aria-label={`Enable ${tool}`}
          disabled={!canSwitch(row)}
          checked={switching.isOn(row)}
          onChange={({ target }) => switching.turn([row], target.checked)}
        />
      </Table.Td>
      <Table.Td>
        <Anchor
          component={Link}
          href={`/tools/${tool}`}
          size="sm"
          fw={600}
          display="block"
          w="fit-content"
          maw="100%"
          truncate
        >
          {tool}
        </Anchor>
        <Text size="xs" c="dimmed" truncate title={procedure}>
          {procedure}
          {row.kind === 'method' && ' · provider method'}
        </Text>
      </Table.Td>
      <Table.Td>
        <Text
          size="sm"
          lineClamp={2}
          lh={1.35}
          c={trouble ? 'var(--mantine-color-error)' : description ? undefined : 'dimmed'}
        >
          {trouble ?? (description || 'No description')}
        </Text>
      </Table.Td>
      <Table.Td>
        <EffectBadge effect={row.effect} />
      </Table.Td>
      <Table.Td>
        <Group gap={2}>
          {switching.isUnsaved(row) && <Badge>Unsaved</Badge>}
          {drifted.has(procedure) && <Badge color="orange">Drifted</Badge>}
          {trouble && (
            <Badge color="red">{state === 'unusable' ? 'Unusable' : state === 'missing' ? 'Missing' : 'Broken'}</Badge>
          )}
        </Group>
      </Table.Td>
    </Table.Tr>
  );
}

/** Only the rows in view exist, so its cost does not grow with the database. */
export function CatalogTable(props: Props): ReactNode {
  const { rows, selected, onSelect } = props;
  const viewport = useRef<HTMLDivElement>(null);
  const [filters] = useSession().filters;
  useEffect(() => {
    viewport.current!.scrollTop = 0;
  }, [filters]);
  const virtual = useVirtualizer({
    count: rows.length,
    getScrollElement: () => viewport.current,
    estimateSize: () => ROW_HEIGHT,
    overscan: 4,
  });
  const items = virtual.getVirtualItems();
  const chosen = rows.filter(({ tool }) => selected.has(tool)).length;
  const spacer = (height: number): ReactNode => height > 0 && <tr aria-hidden style={{ height }} />;
  return (
    <div className="scrolls" ref={viewport} style={{ scrollPaddingTop: 48 }}>
      <Table
        stickyHeader
        highlightOnHover
        layout="fixed"
        miw={820}
        verticalSpacing={4}
        horizontalSpacing="sm"
        aria-label="Procedures and methods"
        aria-rowcount={rows.length + 1}
      >
        <Table.Thead>
          <Table.Tr h={40} aria-rowindex={1}>
            <Table.Th w={40}>
              <Checkbox
                size="xs"
                aria-label="Select all that match"
                checked={chosen === rows.length}
                indeterminate={chosen > 0 && chosen < rows.length}
                onChange={() => onSelect(rows, chosen < rows.length)}
              />
            </Table.Th>
            <Table.Th w={84}>Enabled</Table.Th>
            <Table.Th w="27%">Tool</Table.Th>
            <Table.Th>Description</Table.Th>
            <Table.Th w={120}>Effect</Table.Th>
            <Table.Th w={170}>Status</Table.Th>
          </Table.Tr>
        </Table.Thead>
        <Table.Tbody>
          {spacer(items[0]?.start ?? 0)}
          {items.map(({ index }) => (
            <Row key={index} {...props} row={rows[index]!} index={index} />
          ))}
          {spacer(virtual.getTotalSize() - (items.at(-1)?.end ?? 0))}
        </Table.Tbody>
      </Table>
    </div>
  );
}
