import { Button, CloseButton, Group, NativeSelect, SegmentedControl, Stack, Text, Textarea } from '@mantine/core';
import { IconPlus } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import type { JsonSchema } from '../../../../shared/registry/json-schema.ts';
import { textOf } from '../editor/inputs.tsx';
import { ABSENT, choicesOf, controlFor, jsonOf, type Given } from './given.ts';

const MODES: { value: Given['mode']; label: string }[] = [
  { value: 'absent', label: 'Leave out' },
  { value: 'null', label: 'Null' },
  { value: 'value', label: 'Value' },
];

interface Props {
  name: string;
  schema: JsonSchema;
  given: Given;
  onChange: (given: Given) => void;
}

function summaryOf({ type, format, minimum, maximum, maxLength }: JsonSchema, required: boolean): string {
  const range = minimum !== undefined && maximum !== undefined && `${minimum} to ${maximum}`;
  const length = typeof maxLength === 'number' && `up to ${maxLength} characters`;
  return [[(format as string | undefined) ?? type ?? 'JSON'].flat().join(' or '), range, length, required && 'required']
    .filter(Boolean)
    .join(', ');
}

export function Fields({ schema, given, onChange }: Omit<Props, 'name'>): ReactNode {
  return Object.entries(schema.properties!).map(([name, of]) => (
    <Argument
      key={name}
      name={name}
      schema={of}
      required={schema.required?.includes(name)}
      given={given.fields?.get(name) ?? ABSENT}
      onChange={(field) => onChange({ mode: 'value', fields: new Map(given.fields).set(name, field) })}
    />
  ));
}

function Items({ name, schema, given: { items = [], mode }, onChange }: Props): ReactNode {
  const change = (next: Given[]): void => onChange({ mode: 'value', items: next });
  return (
    <>
      {mode === 'value' &&
        items.map((item, index) => (
          <Argument
            key={index}
            name={`${name} ${index + 1}`}
            schema={schema.items ?? {}}
            given={item}
            onChange={(next) => change(items.with(index, next))}
            onRemove={() => change(items.toSpliced(index, 1))}
          />
        ))}
      <Button
        size="compact-sm"
        variant="default"
        fw={500}
        w="fit-content"
        leftSection={<IconPlus size={14} />}
        onClick={() => change([...items, { mode: 'value' }])}
      >
        Add to {name}
      </Button>
    </>
  );
}

function Value(props: Props): ReactNode {
  const { name, schema, given, onChange } = props;
  const [control, hasValue] = [controlFor(schema), given.mode === 'value'];
  const type = ({ target }: { target: { value: string } }): void => onChange({ mode: 'value', text: target.value });
  const absent = schema['default'] === undefined ? 'Left out' : `Left out: the default is ${textOf(schema['default'])}`;
  const placeholder = { absent, null: 'NULL', value: control === 'json' ? 'JSON' : 'Empty' }[given.mode];
  if (control === 'list' || control === 'fields')
    return (
      <Stack gap="sm" pl="sm" style={{ borderLeft: '2px solid var(--line)' }}>
        {control === 'list' ? <Items {...props} /> : <Fields {...props} given={hasValue ? given : ABSENT} />}
      </Stack>
    );
  if (control !== 'choice')
    return (
      <Textarea
        autosize
        aria-label={name}
        spellCheck={false}
        placeholder={placeholder}
        value={hasValue ? (given.text ?? '') : ''}
        onChange={type}
      />
    );
  const choices = choicesOf(schema)!.map((choice) => ({ value: JSON.stringify(choice), label: textOf(choice) }));
  return (
    <NativeSelect
      aria-label={name}
      data={hasValue ? choices : [{ value: '', label: placeholder }, ...choices]}
      value={hasValue ? jsonOf(given, schema) : ''}
      onChange={type}
    />
  );
}

function Argument({
  required = false,
  onRemove,
  ...props
}: Props & { required?: boolean; onRemove?: () => void }): ReactNode {
  const { name, schema, given, onChange } = props;
  return (
    <Stack gap={4}>
      <Group gap="xs" wrap="nowrap">
        <Text size="xs" c="dimmed" flex={1}>
          <Text span className="mono" size="sm" fw={600} c="var(--mantine-color-text)" mr={6}>
            {name}
          </Text>{' '}
          {summaryOf(schema, required)}
        </Text>
        <SegmentedControl
          size="xs"
          flex="none"
          aria-label={`How ${name} is sent`}
          data={onRemove ? MODES.slice(1) : MODES}
          value={given.mode}
          onChange={(mode) => onChange({ ...given, mode })}
        />
        {onRemove && <CloseButton aria-label={`Remove ${name}`} onClick={onRemove} />}
      </Group>
      {schema.description && (
        <Text size="xs" c="dimmed">
          {schema.description}
        </Text>
      )}
      <Value {...props} />
    </Stack>
  );
}
