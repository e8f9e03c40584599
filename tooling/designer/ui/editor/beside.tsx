import { Alert, Badge, Box, Stack, Text } from '@mantine/core';
import { IconBulb, IconShieldExclamation } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import type { Preview } from '../../preview.ts';
import { useAnswer } from '../api.ts';
import { Code, Copy } from '../parts/code.tsx';
import { Card, counted } from '../parts/layout.tsx';
import { Failure, Loaded } from '../parts/states.tsx';
import { useEditing } from './editing.ts';

function Remarks({ issues, seen }: Preview): ReactNode {
  const lines = issues.map(({ path, message }) => `${path.join('.') || 'name'}: ${message}`);
  if (lines.length === 0 && !seen?.advice.length) return null;
  return (
    <Stack gap={6} p="sm" pb={0}>
      {lines.length > 0 && <Failure title="Mend this before you save" error={{ message: lines.join('\n') }} />}
      {seen?.advice.map(({ level, title, text }) => (
        <Alert
          key={title}
          role="note"
          px="sm"
          py={8}
          color={level === 'risk' ? 'orange' : 'gray'}
          icon={level === 'risk' ? <IconShieldExclamation size={18} /> : <IconBulb size={18} />}
        >
          <Text size="xs" lh={1.6} style={{ overflowWrap: 'anywhere' }}>
            <b>{title}.</b> {text}
          </Text>
        </Alert>
      ))}
    </Stack>
  );
}

export function AgentView(): ReactNode {
  const { preview } = useEditing();
  const seen = preview.data?.seen;
  const json = seen ? JSON.stringify(seen.definition, undefined, 2) : '';
  return (
    <Card
      title="What the agent sees"
      aside={
        seen && (
          <>
            <Badge color="gray" title="An estimate: each model counts in its own way.">
              about {counted(seen.tokens, 'token')}
            </Badge>
            <Copy text={json} what="the definition" />
          </>
        )
      }
    >
      <Loaded query={preview} what="the definition">
        {(found) => (
          <>
            <Remarks {...found} />
            {json ? (
              <Code text={json} language="json" />
            ) : (
              <Text p="md" size="sm" c="dimmed">
                Nothing, as it stands.
              </Text>
            )}
          </>
        )}
      </Loaded>
    </Card>
  );
}

export function Source(): ReactNode {
  const { entry, procedure } = useEditing().details;
  const source = useAnswer('source', entry.procedure, { staleTime: 0 });
  return (
    <Card
      title="Source"
      aside={
        <Text className="mono" size="xs" c="dimmed">
          {procedure?.file ?? entry.procedure}
        </Text>
      }
    >
      <Box p={source.isError ? 'sm' : 0}>
        <Loaded query={source} what="the source">
          {(text) =>
            text === null ? (
              <Text p="md" size="sm" c="dimmed">
                There is none to show: it is gone, encrypted or not SQL, or this login may not read it.
              </Text>
            ) : (
              <Code text={text.trim()} language={procedure?.kind === 'method' ? 'tsx' : 'sql'} />
            )
          }
        </Loaded>
      </Box>
    </Card>
  );
}
