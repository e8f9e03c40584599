import { Badge, Button, EmptyState, Group, List, Pagination, Stack, Text } from '@mantine/core';
import { IconCircleCheck, IconRefresh } from '@tabler/icons-react';
import { useMutation, type UseQueryResult } from '@tanstack/react-query';
import { useState, type ReactNode } from 'react';
import type { Comparison, Drifted } from '../comparisons.ts';
import { ask, catchUp, queries, useAnswer } from './api.ts';
import { Diff } from './parts/code.tsx';
import { Card, counted, PageTitle } from './parts/layout.tsx';
import { Failure, Loaded } from './parts/states.tsx';

const PAGE_SIZE = 25;

/** It waits for the catalog, which a scan would hold up. */
export function useComparison(): UseQueryResult<Comparison> {
  return useAnswer('compare', false, { enabled: useAnswer('catalog', null).isFetched, retryOnMount: false });
}

function Changes({ procedure, changes, diff }: Drifted): ReactNode {
  const tools = (kind: 'breaks' | 'widens'): string[] => [...new Set(changes.flatMap((change) => change[kind]))];
  const badges = [
    ...tools('breaks').map((tool) => (
      <Badge key={`breaks ${tool}`} color="red">
        Breaks {tool}
      </Badge>
    )),
    ...tools('widens').map((tool) => (
      <Badge key={`widens ${tool}`} color="orange">
        Widens {tool}
      </Badge>
    )),
  ];
  return (
    <Card title={procedure} aside={badges.length > 0 ? badges : <Badge color="gray">Breaks no enabled tool</Badge>}>
      <List size="sm" pl={32} pr="md" py="xs">
        {changes.map(({ change }, index) => (
          <List.Item key={index}>{change}</List.Item>
        ))}
      </List>
      {diff.length > 0 && <Diff lines={diff} />}
    </Card>
  );
}

function Differences({ scannedAt, drifted }: Comparison): ReactNode {
  const [page, setPage] = useState(1);
  const when = `Scanned at ${new Date(scannedAt).toLocaleTimeString()}.`;
  if (drifted.length === 0)
    return (
      <EmptyState
        mt={80}
        variant="light"
        color="teal"
        icon={<IconCircleCheck />}
        title="The database matches the lock"
        description={when}
      />
    );
  return (
    <>
      <Text size="sm" role="status">
        {when} {counted(drifted.length, 'signature differs', 'signatures differ')}. A tool that is broken fails until
        the lock is updated. One that is widened then lets agents send or see more.
      </Text>
      {drifted.slice((page - 1) * PAGE_SIZE, page * PAGE_SIZE).map((entry) => (
        <Changes key={entry.procedure} {...entry} />
      ))}
      <Group justify="center">
        <Pagination
          hideWithOnePage
          withControls={false}
          total={Math.ceil(drifted.length / PAGE_SIZE)}
          value={page}
          onChange={setPage}
        />
      </Group>
    </>
  );
}

export function DriftPage(): ReactNode {
  const comparison = useComparison();
  const adopt = useMutation({
    async mutationFn(scannedAt: number) {
      await ask('adoptScan', scannedAt);
      await catchUp();
      await comparison.refetch({ cancelRefetch: false });
    },
  });
  const rescan = useMutation({
    mutationFn: () => ask('compare', true),
    onMutate: () => adopt.reset(),
    onSuccess(found) {
      queries.setQueryData(['compare', false], found);
      void queries.invalidateQueries({ queryKey: ['source'] });
    },
  });
  const { data } = comparison;
  return (
    <Stack className="narrow" gap={14}>
      <PageTitle
        title="Drift"
        about="How the database and the providers differ from the lock. A scan runs no procedure."
      >
        <Button
          variant="default"
          leftSection={<IconRefresh size={16} />}
          loading={rescan.isPending}
          onClick={() => rescan.mutate()}
        >
          Rescan
        </Button>
        <Button
          disabled={!data?.drifted.length || rescan.isPending}
          loading={adopt.isPending}
          onClick={() => adopt.mutate(data!.scannedAt)}
        >
          Update the lock
        </Button>
      </PageTitle>
      {rescan.error && <Failure title="The scan failed" error={rescan.error} />}
      {adopt.error && <Failure title="The lock was not updated" error={adopt.error} />}
      <Loaded query={comparison} what="the signatures">
        {(found) => <Differences key={found.scannedAt} {...found} />}
      </Loaded>
    </Stack>
  );
}
