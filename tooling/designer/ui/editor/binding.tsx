import { Checkbox, Group, NativeSelect } from '@mantine/core';
import type { ReactNode } from 'react';
import { useEditing } from './editing.ts';
import { formOf, type Field } from './fields.ts';
import { ParsedSetting } from './inputs.tsx';
import { parserFor } from './keywords.tsx';

const ORIGINS = [
  { value: 'agent', label: 'The agent' },
  { value: 'claim', label: "A claim in the caller's token" },
  { value: 'value', label: 'A fixed value' },
];

/** Where a parameter's value comes from. An emptied input keeps its key, or the agent would get the parameter back. */
export function Binding({ field }: { field: Field }): ReactNode {
  const { draft, get, set } = useEditing();
  const [claim, value] = [
    [...field.path, 'claim'],
    [...field.path, 'value'],
  ];
  const origin = get(claim) !== undefined ? 'claim' : get(value) !== undefined ? 'value' : 'agent';
  const choose = (chosen: string): void => {
    set(claim, chosen === 'claim' ? 'sub' : undefined);
    const { value: fallback = '' } = field.parameter!.default ?? {};
    set(value, chosen === 'value' ? fallback : undefined);
  };
  return (
    <Group gap="xs" align="flex-start">
      <NativeSelect
        size="xs"
        label="Comes from"
        data={ORIGINS}
        value={origin}
        onChange={({ target }) => choose(target.value)}
      />
      {origin === 'claim' && (
        <ParsedSetting
          size="xs"
          flex={1}
          path={claim}
          label="Claim"
          parse={(text) => text}
          description="Agents can neither see nor set it."
        />
      )}
      {origin === 'value' && (
        <>
          <ParsedSetting
            size="xs"
            flex={1}
            path={value}
            label="Fixed value"
            disabled={get(value) === null}
            parse={parserFor(formOf(field, draft.settings))}
            description="Agents can neither see nor set it."
          />
          <Checkbox
            size="xs"
            mt={31}
            label="Null"
            checked={get(value) === null}
            onChange={({ target }) => set(value, target.checked ? null : '')}
          />
        </>
      )}
    </Group>
  );
}
