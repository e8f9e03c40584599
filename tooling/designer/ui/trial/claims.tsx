import { Button, CloseButton, Group, Stack, Text, TextInput, Title } from '@mantine/core';
import { IconPlus } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { useSession } from '../session.tsx';

type Claim = [name: string, value: string];

/** Those that were typed, and then those that the tool needs besides. */
export function useClaims(needed: Claim[]): [Claim[], (claims: Claim[]) => void] {
  const [claims, setClaims] = useSession().claims;
  return [[...claims, ...needed.filter(([name]) => !claims.some(([given]) => given === name))], setClaims];
}

export function Claims({ needed }: { needed: Claim[] }): ReactNode {
  const [claims, setClaims] = useClaims(needed);
  return (
    <Stack gap={6} role="group" aria-labelledby="act-as">
      <Group justify="space-between">
        <Title order={2} id="act-as">
          Act as
        </Title>
        <Button
          size="compact-sm"
          variant="default"
          fw={500}
          leftSection={<IconPlus size={14} />}
          onClick={() => setClaims([...claims, ['', '']])}
        >
          Add a claim
        </Button>
      </Group>
      <Text size="xs" c="dimmed">
        {claims.length > 0
          ? 'A caller with these claims. A name that is given twice makes an array.'
          : 'No caller. Add claims to try the tool as someone.'}
      </Text>
      {claims.map(([name, value], index) => (
        <Group key={index} gap="xs" wrap="nowrap">
          <TextInput
            size="xs"
            flex={1}
            aria-label={`Name of claim ${index + 1}`}
            placeholder="Name"
            value={name}
            onChange={({ target }) => setClaims(claims.with(index, [target.value, value]))}
          />
          <TextInput
            size="xs"
            flex={2}
            aria-label={`Value of claim ${name || index + 1}`}
            placeholder="Value"
            value={value}
            onChange={({ target }) => setClaims(claims.with(index, [name, target.value]))}
          />
          <CloseButton
            aria-label={`Remove claim ${name || index + 1}`}
            onClick={() => setClaims(claims.toSpliced(index, 1))}
          />
        </Group>
      ))}
    </Stack>
  );
}
