import { Group, Pagination, Table, Text } from '@mantine/core';
import { useState, type ReactNode } from 'react';
import { isSettings as isRow, valueAt } from '../../../project/edit/settings.ts';

const PAGE_SIZE = 100;
const LONGEST_CELL = 2000;

type Row = Record<string, unknown>;

export interface Grid {
  name: string;
  rows: Row[];
}

function isRows(value: unknown): value is Row[] {
  return Array.isArray(value) && value.every(isRow);
}

/** A grid for each result set and each list of objects, and one for whatever else there is. */
export function gridsOf(json: string): Grid[] {
  // JavaScript would move a column named 2024 to the front. An invisible joiner keeps it in its place.
  const result = JSON.parse(json.replace(/(?<=[{,]")(?=\d+":)/g, '\u2060')) as Row;
  const grids: Grid[] = [];
  const rest: [string, unknown][] = [];
  for (const [key, value] of Object.entries(result)) {
    if (isRows(value)) grids.push({ name: key === 'rows' ? 'Set 1' : key, rows: value });
    else if (key === 'moreResults' && Array.isArray(value) && value.every(isRows))
      grids.push(...value.map((rows, index) => ({ name: `Set ${index + 2}`, rows })));
    else if (key === 'output' && isRow(value)) grids.push({ name: 'Output', rows: [value] });
    else if (key !== 'truncated' || !('rows' in result)) rest.push([key, value]);
  }
  return rest.length > 0 ? [...grids, { name: 'Values', rows: [Object.fromEntries(rest)] }] : grids;
}

function Cell({ value }: { value: unknown }): ReactNode {
  if (value === null || value === '')
    return (
      <Table.Td>
        <Text span inherit c="dimmed" fs="italic">
          {value === null ? 'null' : 'empty'}
        </Text>
      </Table.Td>
    );
  const text = typeof value === 'string' ? value : (JSON.stringify(value) ?? '');
  return (
    <Table.Td ta={typeof value === 'number' ? 'right' : undefined}>
      {text.length > LONGEST_CELL ? `${text.slice(0, LONGEST_CELL)}… (the rest is under JSON)` : text}
    </Table.Td>
  );
}

export function GridView({ name, rows }: Grid): ReactNode {
  const [page, setPage] = useState(1);
  if (rows.length === 0)
    return (
      <Text p="md" size="sm" c="dimmed">
        No rows.
      </Text>
    );
  const shown = rows.slice((page - 1) * PAGE_SIZE, page * PAGE_SIZE);
  const columns = [...new Set(shown.flatMap((row) => Object.keys(row)))];
  const isNumeric = (column: string): boolean => shown.some((row) => typeof row[column] === 'number');
  return (
    <>
      <Table
        className="result-grid"
        aria-label={name}
        stickyHeader
        striped
        tabularNums
        fz="xs"
        horizontalSpacing="sm"
        w="max-content"
        miw="100%"
      >
        <Table.Thead>
          <Table.Tr>
            {columns.map((column) => (
              <Table.Th key={column} ta={isNumeric(column) ? 'right' : undefined}>
                {column}
              </Table.Th>
            ))}
          </Table.Tr>
        </Table.Thead>
        <Table.Tbody>
          {shown.map((row, index) => (
            <Table.Tr key={index}>
              {columns.map((column) => (
                <Cell key={column} value={valueAt(row, [column])} />
              ))}
            </Table.Tr>
          ))}
        </Table.Tbody>
      </Table>
      {rows.length > PAGE_SIZE && (
        <Group p="xs" pos="sticky" left={0} justify="center">
          <Pagination
            size="sm"
            withControls={false}
            total={Math.ceil(rows.length / PAGE_SIZE)}
            value={page}
            onChange={setPage}
          />
        </Group>
      )}
    </>
  );
}
