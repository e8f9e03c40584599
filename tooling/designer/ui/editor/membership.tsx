import { Button, Checkbox, Group, TextInput } from '@mantine/core';
import { IconPlus } from '@tabler/icons-react';
import { useState, type ReactNode } from 'react';
import { useEditing } from './editing.ts';
import type { Field } from './fields.ts';

// Adding and removing the fields that only the config describes.

/** Leaving the input adds the name too, so that one which was typed to be hidden is never left showing. */
export function AddByName({ label, within, first }: { label: string; within: string[]; first: object }): ReactNode {
  const { get, set } = useEditing();
  const [name, setName] = useState('');
  const path = [...within, name.trim()];
  const isTaken = get(path) !== undefined;
  const add = (event: { preventDefault(): void }): void => {
    event.preventDefault();
    if (!name.trim() || isTaken) return;
    set(path, first);
    setName('');
  };
  return (
    <Group component="form" gap="xs" align="flex-start" onSubmit={add}>
      <TextInput
        size="xs"
        aria-label={label}
        placeholder={label}
        flex={1}
        maw={300}
        value={name}
        error={isTaken && 'It is listed above.'}
        onChange={({ target }) => setName(target.value)}
        onBlur={add}
      />
      <Button type="submit" size="xs" variant="default" leftSection={<IconPlus size={14} />}>
        Add
      </Button>
    </Group>
  );
}

export function Membership({ field: { name, path } }: { field: Field }): ReactNode {
  const { get, set } = useEditing();
  const isProperty = path.length > 2 && path.at(-2) === 'properties';
  const list = [...path.slice(0, -2), 'required'];
  const others = ((get(list) ?? []) as string[]).filter((other) => other !== name);
  const require = (required: boolean): void =>
    set(list, required ? [...others, name] : others.length > 0 ? others : undefined);
  const remove = (): void => {
    if (isProperty) require(false);
    set(path, undefined);
  };
  return (
    <Group justify="space-between">
      {isProperty && (
        <Checkbox
          size="xs"
          label="Required"
          checked={((get(list) ?? []) as string[]).includes(name)}
          onChange={({ target }) => require(target.checked)}
        />
      )}
      {path.length === 2 && path[0] === 'columns' && (
        <Checkbox
          size="xs"
          label="It is in a later result set"
          checked={get([...path, 'laterSet']) === true}
          onChange={({ target }) => set([...path, 'laterSet'], target.checked || undefined)}
        />
      )}
      <Button size="compact-xs" variant="default" ml="auto" onClick={remove}>
        Remove {name}
      </Button>
    </Group>
  );
}
