import { Badge, EmptyState, Table, Text } from '@mantine/core';
import { IconHistory } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import type { Channel, RecentCall } from '../../server/recent-calls.ts';
import { useAnswer } from './api.ts';
import { PageTitle } from './parts/layout.tsx';
import { Loaded } from './parts/states.tsx';

const POLL_MS = 1000;
const CHANNELS: Record<Channel, string> = { http: 'HTTP', stdio: 'stdio', designer: 'Try it' };
const COLOURS: Partial<Record<RecentCall['outcome'], string>> = {
  ok: 'teal',
  asked: 'gray',
  bad_arguments: 'yellow',
  procedure_error: 'yellow',
  not_approved: 'yellow',
};

function Row({
  at,
  tool,
  via,
  caller,
  outcome,
  rows,
  durationMs,
  reference,
  failure,
  arguments: args,
}: RecentCall): ReactNode {
  return (
    <Table.Tr>
      <Table.Td style={{ whiteSpace: 'nowrap' }}>
        {new Date(at).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'medium' })}
      </Table.Td>
      <Table.Td style={{ overflowWrap: 'anywhere' }}>
        <Text size="sm" fw={600}>
          {tool}
        </Text>
        {args && (
          <Text className="mono" size="xs" c="dimmed">
            {JSON.stringify(args)}
          </Text>
        )}
        {failure && (
          <Text size="xs" c="var(--mantine-color-error)">
            {failure}
          </Text>
        )}
      </Table.Td>
      <Table.Td>
        <Badge color={COLOURS[outcome] ?? 'red'} miw="max-content">
          {outcome.replaceAll('_', ' ')}
        </Badge>
      </Table.Td>
      <Table.Td>{CHANNELS[via]}</Table.Td>
      <Table.Td>
        {caller || (
          <Text span size="sm" c="dimmed">
            none
          </Text>
        )}
      </Table.Td>
      <Table.Td ta="right">{rows}</Table.Td>
      <Table.Td ta="right">{durationMs.toFixed(1)} ms</Table.Td>
      <Table.Td className="mono">{reference}</Table.Td>
    </Table.Tr>
  );
}

export function CallsPage(): ReactNode {
  const query = useAnswer('calls', null, { refetchInterval: POLL_MS, staleTime: 0, structuralSharing: true });
  return (
    <>
      <PageTitle
        title="Recent calls"
        about="From Try it, and from this project's servers on this machine. Results are never kept."
      />
      <Loaded query={query} what="the calls">
        {(calls) =>
          calls.length === 0 ? (
            <EmptyState
              mt={80}
              icon={<IconHistory />}
              title="No calls yet"
              description="Try a tool, or connect a client. Calls appear here as they are made."
            />
          ) : (
            <div className="card">
              <div className="scrolls" tabIndex={0} role="group" aria-label="Calls">
                <Table stickyHeader horizontalSpacing="md" verticalSpacing="xs" miw={900} tabularNums>
                  <Table.Thead>
                    <Table.Tr>
                      {['When', 'Tool', 'Outcome', 'Through', 'Caller', 'Rows', 'Time', 'Reference'].map((name) => (
                        <Table.Th key={name} ta={name === 'Rows' || name === 'Time' ? 'right' : undefined}>
                          {name}
                        </Table.Th>
                      ))}
                    </Table.Tr>
                  </Table.Thead>
                  <Table.Tbody>
                    {calls.map((call) => (
                      <Row key={call.reference} {...call} />
                    ))}
                  </Table.Tbody>
                </Table>
              </div>
            </div>
          )
        }
      </Loaded>
    </>
  );
}
