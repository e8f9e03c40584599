import { Group, Radio, SimpleGrid, Stack, Switch, TextInput, Title } from '@mantine/core';
import type { ReactNode } from 'react';
import type { Limits } from '../../../../shared/registry/config.ts';
import { EFFECTS } from '../parts/effect.tsx';
import { useEditing } from './editing.ts';
import { ListSetting, NumberSetting, TextSetting } from './inputs.tsx';

const LIMITS: Record<keyof Limits, string> = {
  timeoutSeconds: 'Seconds',
  maxRows: 'Rows',
  maxBytes: 'Bytes',
  callsPerMinute: 'Calls a minute',
};

export function General(): ReactNode {
  const { details, draft, replace, get, set, issueAt } = useEditing();
  const own = details.procedure?.description;
  return (
    <Stack p="md" gap="lg">
      <TextInput
        label="Name"
        description="What agents call it. Plain words work best."
        spellCheck={false}
        value={draft.name}
        error={issueAt([])}
        onChange={({ target }) => replace({ ...draft, name: target.value })}
      />
      <TextSetting
        path={['description']}
        label="Description"
        minRows={3}
        placeholder={own ?? 'What it does, when to use it, and what it returns.'}
        description={own ? "Left empty, the source's own is used." : 'Agents choose a tool by this.'}
      />
      <Radio.Group
        label="Effect"
        description="Clients use it to decide when to ask a person. It does not stop a procedure from writing."
        value={(get(['effect']) ?? null) as string | null}
        onChange={(effect) => set(['effect'], effect)}
      >
        <Group gap="xl" my={6} align="flex-start">
          {Object.entries(EFFECTS).map(([effect, { label, meaning }]) => (
            <Radio key={effect} value={effect} label={label} description={meaning} />
          ))}
        </Group>
      </Radio.Group>
      <ListSetting
        path={['scopes']}
        label="Scopes"
        description="The caller's token needs all of them. With none, every caller gets the tool."
      />
      <Switch
        label="A person approves each call"
        checked={get(['confirm']) === true}
        onChange={({ target }) => set(['confirm'], target.checked, false)}
      />
      <div role="group" aria-labelledby="limits">
        <Title order={2} id="limits" mb={6}>
          Limits
        </Title>
        <SimpleGrid cols={{ base: 2, sm: 4 }}>
          {(Object.entries(LIMITS) as [keyof Limits, string][]).map(([key, label]) => (
            <NumberSetting
              key={key}
              path={['limits', key]}
              label={label}
              placeholder={String(details.projectLimits[key])}
            />
          ))}
        </SimpleGrid>
      </div>
    </Stack>
  );
}
