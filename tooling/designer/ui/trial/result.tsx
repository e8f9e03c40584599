import { Alert, Badge, Button, EmptyState, Stack, Tabs, Text } from '@mantine/core';
import { IconPlayerPlay } from '@tabler/icons-react';
import { useMutation } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import type { Trial } from '../../trials.ts';
import { ask, catchUp } from '../api.ts';
import { Code } from '../parts/code.tsx';
import { Card } from '../parts/layout.tsx';
import { Failure, Waiting } from '../parts/states.tsx';
import type { Trying } from './form.tsx';
import { gridsOf, GridView } from './grid.tsx';

function Delivered({ content, structuredContent }: Trial['result']): ReactNode {
  if (!structuredContent) return <Code text={content[0].text} language="plain" />;
  const result = structuredContent as Record<string, unknown>;
  const grids = gridsOf(content[0].text);
  return (
    <Tabs
      defaultValue={grids.length > 0 ? '0' : 'json'}
      display="flex"
      flex="1 1 auto"
      mih={120}
      style={{ flexDirection: 'column' }}
    >
      {typeof result['truncated'] === 'string' && (
        <Alert color="yellow" radius={0} py="xs" flex="none">
          {result['truncated']}
        </Alert>
      )}
      <Tabs.List px="xs" flex="none">
        {grids.map(({ name, rows }, index) => (
          <Tabs.Tab key={index} value={String(index)}>
            {name}{' '}
            <Text span size="xs" c="dimmed">
              ({rows.length.toLocaleString('en')})
            </Text>
          </Tabs.Tab>
        ))}
        <Tabs.Tab value="json">JSON</Tabs.Tab>
      </Tabs.List>
      {grids.map((grid, index) => (
        <Tabs.Panel key={index} value={String(index)} className="scrolls" tabIndex={0}>
          <GridView {...grid} />
        </Tabs.Panel>
      ))}
      <Tabs.Panel value="json" className="scrolls" tabIndex={0}>
        <Code text={JSON.stringify(result, undefined, 2)} language="json" />
      </Tabs.Panel>
    </Tabs>
  );
}

function Outcome({ result, ending, durationMs, failure, shape, disturbed }: Trial): ReactNode {
  const keep = useMutation({ mutationFn: (id: string) => ask('keepShape', id).then(catchUp) });
  const aside = (
    <>
      {shape && !keep.isSuccess && (
        <Button
          size="compact-sm"
          variant="default"
          fw={500}
          loading={keep.isPending}
          onClick={() => keep.mutate(shape)}
        >
          Keep as the output schema
        </Button>
      )}
      {keep.isSuccess && <Badge color="teal">Shape kept in the lock</Badge>}
      {ending === 'rolledBack' && <Badge>Rolled back</Badge>}
      {ending === 'committed' && <Badge color="red">Committed</Badge>}
      <Badge color="gray" role="status">
        {result.isError ? 'Failed' : 'Succeeded'} in {Math.ceil(durationMs)} ms
      </Badge>
    </>
  );
  const remarks = [
    keep.error && <Failure key="shape" title="The shape was not kept" error={keep.error} />,
    disturbed && (
      <Alert key="own" color="yellow" flex="none" title="This run shows less than a real one would">
        The procedure ended a transaction by itself, which fails inside the one that Try it holds. To see what an agent
        gets, choose Commit.
      </Alert>
    ),
    result.isError && !disturbed && (
      <Failure key="told" title="The agent is told" error={{ message: result.content[0].text }} />
    ),
    failure && (
      <Alert key="log" color="gray" flex="none" title="The log says, and agents do not see">
        {failure}
      </Alert>
    ),
    ending === 'doubtful' && (
      <Alert key="doubt" color="red" flex="none" title="Its changes may have been saved">
        What was still open has been rolled back. But the procedure or its error ended the transaction first, or the
        connection had to be closed. What it wrote after that, such as a log of the error, may remain, so check the
        data.
      </Alert>
    ),
  ].filter(Boolean);
  return (
    <Card title="Result" aside={aside}>
      <Stack gap={0} h="100%">
        {remarks.length > 0 && (
          <Stack p="sm" gap="xs" flex="none">
            {remarks}
          </Stack>
        )}
        {!result.isError && <Delivered {...result} />}
      </Stack>
    </Card>
  );
}

export function TrialResult({ trial }: { trial: Trying }): ReactNode {
  if (trial.isSuccess) return <Outcome key={trial.submittedAt} {...trial.data} />;
  return (
    <Card title="Result">
      {trial.isIdle && (
        <EmptyState
          size="sm"
          my={64}
          icon={<IconPlayerPlay />}
          title="Nothing has run yet"
          description="The tool runs as you have edited it, saved and enabled or not."
        />
      )}
      {trial.isPending && <Waiting>Running…</Waiting>}
      {trial.isError && (
        <Stack p="sm">
          <Failure title="No result" error={trial.error} />
        </Stack>
      )}
    </Card>
  );
}
