import { Button, Group, SegmentedControl, Stack, Switch, Text, Textarea, Title } from '@mantine/core';
import { useHotkeys } from '@mantine/hooks';
import { IconPlayerPlay } from '@tabler/icons-react';
import { useMutation, type UseMutationResult } from '@tanstack/react-query';
import { useState, type ReactNode } from 'react';
import type { JsonSchema } from '../../../../shared/registry/json-schema.ts';
import type { Input } from '../../api.ts';
import type { Trial } from '../../trials.ts';
import { ask, useAnswer } from '../api.ts';
import { useEditing } from '../editor/editing.ts';
import { Fields } from './argument.tsx';
import { Claims, useClaims } from './claims.tsx';
import { jsonOf, type Given } from './given.ts';

export type Trying = UseMutationResult<Trial, Error, Input<'try'>>;

const ENDINGS = [
  { value: 'rollBack', label: 'Roll back' },
  { value: 'commit', label: 'Commit' },
];

const BEYOND_ROLLBACK = {
  sqlserver:
    'used identity and sequence numbers, work outside the database (linked servers, files, web calls), or a commit that the procedure forces',
  postgres: 'used identity and sequence numbers, or work outside the database (dblink, files, web calls)',
};

export function useTrial(): Trying {
  return useMutation({ mutationFn: (input: Input<'try'>) => ask('try', input) });
}

function RollbackLimits(): ReactNode {
  const { procedure } = useEditing().details;
  const engine = useAnswer('about', null).data?.engine ?? 'sqlserver';
  const isMethod = procedure?.kind === 'method';
  return (
    <>
      It runs in a transaction, which holds its locks until it is rolled back. A rollback cannot undo{' '}
      {BEYOND_ROLLBACK[engine]}.
      {isMethod && <b> Whatever the method does besides calling procedures really happens.</b>}
      {!isMethod && engine === 'postgres' && procedure?.commits && (
        <b> This procedure may commit by itself, and would then fail here.</b>
      )}
    </>
  );
}

interface Props {
  trial: Trying;
  /** Ctrl+Enter must not run what is out of sight. */
  isActive: boolean;
}

function Form({
  trial,
  isActive,
  schema,
  needed,
}: Props & { schema: JsonSchema; needed: [string, string][] }): ReactNode {
  const { draft, get } = useEditing();
  const [given, setGiven] = useState<Given>({ mode: 'value' });
  const [typed, setTyped] = useState<string>();
  const [commit, setCommit] = useState(false);
  const [claims] = useClaims(needed);
  const writes = get(['effect']) !== 'read';
  const json = typed ?? (schema.properties ? jsonOf(given, schema) : '{}');
  const asJson = typed !== undefined || !schema.properties;
  const run = (): void => {
    if (trial.isPending) return;
    trial.mutate({ draft, args: json, claims: claims.filter(([name]) => name), commit });
    // Each commit is chosen anew, so that a second Ctrl+Enter never repeats a write.
    setCommit(false);
  };
  useHotkeys(isActive ? [['mod+Enter', run]] : [], []);
  return (
    <Stack gap={0} h="100%">
      <Stack className="scrolls" style={{ flexBasis: 'auto' }} p="md" gap="md">
        <Group justify="space-between">
          <Title order={2}>Arguments</Title>
          <Switch
            size="xs"
            label="Edit as JSON"
            disabled={!schema.properties}
            checked={asJson}
            onChange={({ target }) => setTyped(target.checked ? json : undefined)}
          />
        </Group>
        {asJson ? (
          <Textarea
            autosize
            minRows={5}
            aria-label="Arguments as JSON"
            classNames={{ input: 'mono' }}
            spellCheck={false}
            value={json}
            onChange={({ target }) => setTyped(target.value)}
          />
        ) : (
          <>
            <Fields schema={schema} given={given} onChange={setGiven} />
            <Text size="xs" c="dimmed">
              Sends <span className="mono">{json}</span>
            </Text>
          </>
        )}
        <Claims needed={needed} />
      </Stack>
      <Stack p="md" gap="xs" flex="none" style={{ borderTop: '1px solid var(--line)' }}>
        <Text size="xs" c="dimmed">
          {!writes ? (
            'The tool is marked as read, so it runs as it does for an agent, and nothing is rolled back.'
          ) : commit ? (
            'Its changes will be saved in the database.'
          ) : (
            <RollbackLimits />
          )}
        </Text>
        <Group gap="sm">
          {writes && (
            <SegmentedControl
              aria-label="Afterwards"
              data={ENDINGS}
              value={commit ? 'commit' : 'rollBack'}
              onChange={(ending) => setCommit(ending === 'commit')}
            />
          )}
          <Text size="xs" c="dimmed" ml="auto">
            Ctrl+Enter
          </Text>
          <Button
            color={writes && commit ? 'red' : undefined}
            leftSection={<IconPlayerPlay size={16} />}
            loading={trial.isPending}
            aria-keyshortcuts="Control+Enter"
            onClick={run}
          >
            {!writes ? 'Run' : commit ? 'Run and commit' : 'Run and roll back'}
          </Button>
        </Group>
      </Stack>
    </Stack>
  );
}

export function TrialForm(props: Props): ReactNode {
  const { data, error } = useEditing().preview;
  // The last form stays while the draft is half typed, and with it the arguments.
  const [seen, setSeen] = useState(data?.seen);
  if (data?.seen && data.seen !== seen) setSeen(data.seen);
  if (seen) return <Form {...props} schema={seen.definition.inputSchema} needed={seen.claims} />;
  const why = error?.message ?? data?.issues.map(({ message }) => message).join(' ');
  return (
    <Text p="md" size="sm" c="dimmed">
      {why === undefined ? 'Loading the form…' : `It cannot be tried as it stands. ${why}`}
    </Text>
  );
}
