import { Alert, Button, Group, List, Text } from '@mantine/core';
import { IconGitMerge } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { changesBetween, merged, type Settings } from '../../../project/edit/settings.ts';
import { useEditing } from './editing.ts';
import { textOf } from './inputs.tsx';

/** Shown when the file's entry for this tool is no longer the one that the draft began from. */
export function Conflict(): ReactNode {
  const { details, draft, replace } = useEditing();
  const theirs = changesBetween(draft.base, details.settings);
  if (theirs.length === 0) return null;
  const { value, overruled } = merged(draft.base, draft.settings, details.settings);
  return (
    <Alert
      color="yellow"
      flex="none"
      icon={<IconGitMerge />}
      title="This tool was changed elsewhere while you edited it"
    >
      <List size="sm">
        {theirs.map(({ path, value: now }) => (
          <List.Item key={path.join('.')}>
            {path.join('.')} {now === undefined ? 'was removed' : `is now: ${textOf(now)}`}
          </List.Item>
        ))}
      </List>
      <Text size="sm" mt={6}>
        {overruled.length > 0
          ? `You changed ${overruled.map((path) => path.join('.')).join(', ')} too. Merging takes the file's there, and keeps your other changes.`
          : 'Your changes are to other settings, so merging keeps both.'}
      </Text>
      <Group mt="sm" gap="xs">
        <Button size="xs" onClick={() => replace({ ...draft, base: details.settings, settings: value as Settings })}>
          Merge
        </Button>
        <Button size="xs" variant="default" onClick={() => replace(undefined)}>
          Discard mine
        </Button>
      </Group>
    </Alert>
  );
}
