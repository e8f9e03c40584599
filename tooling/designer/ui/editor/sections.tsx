import { Box, Input, SegmentedControl, Stack, Switch, Text } from '@mantine/core';
import { useRef, type ReactNode } from 'react';
import { useEditing } from './editing.ts';
import { FieldRow } from './field-row.tsx';
import { childrenOf, columnFields, parameterFields, type Field } from './fields.ts';
import { AddByName } from './membership.tsx';

/** The first of each is the default. */
const MODES = {
  input: {
    parameters: ['Parameters', 'Each parameter is an argument.'],
    json: ['JSON', 'All the arguments go, as JSON text, to the one parameter that is not hidden.'],
    none: ['None', 'The tool takes no arguments, and each parameter keeps its default.'],
  },
  output: {
    rows: ['Rows', 'Each result set is a list of objects.'],
    json: ['JSON', 'The first column is joined and parsed as one JSON document.'],
    text: ['Text', 'The first column is sent as plain text, a line for each row.'],
  },
};

const METHOD_OUTPUTS = {
  rows: ['JSON', 'What the method returns, with its return type as the schema.'],
  text: ['Text', 'What the method returns, as plain text.'],
};

function Mode({ of, label }: { of: keyof typeof MODES; label: string }): ReactNode {
  const { get, set, issueAt } = useEditing();
  const modes = Object.entries(of === 'output' && get(['method']) ? METHOD_OUTPUTS : MODES[of]);
  const [mode, [, meaning]] = modes.find(([name]) => name === get([of])) ?? modes[0]!;
  // The schema may only be there in JSON mode, and comes back with it.
  const inputSchema = useRef<unknown>(undefined);
  const choose = (chosen: string): void => {
    if (mode === 'json') inputSchema.current = get(['inputSchema']);
    set([of], chosen, modes[0]![0]);
    if (of === 'input') set(['inputSchema'], chosen === 'json' ? inputSchema.current : undefined);
  };
  return (
    <Input.Wrapper label={label} labelElement="div" description={meaning} error={issueAt([of])}>
      <Box my={4}>
        <SegmentedControl
          aria-label={label}
          size="xs"
          data={modes.map(([value, [text]]) => ({ value, label: text }))}
          value={mode}
          onChange={choose}
        />
      </Box>
    </Input.Wrapper>
  );
}

function Rows({ fields }: { fields: Field[] }): ReactNode {
  return fields.map((field, index) => <FieldRow key={`${field.name} ${field.type ? index : ''}`} field={field} />);
}

export function Inputs(): ReactNode {
  const { details, draft, get } = useEditing();
  const fields = parameterFields(details.procedure, details.properties, draft.settings);
  return (
    <>
      <Box p="md" className="field">
        <Mode of="input" label="Input mode" />
      </Box>
      <Rows fields={fields} />
      {fields.length === 0 && (
        <Text className="field" p="md" size="sm" c="dimmed">
          It has no parameters.
        </Text>
      )}
      {get(['input']) === 'json' && (
        <>
          <Stack className="field" p="md" gap="xs">
            <Text size="sm" fw={500}>
              The fields of the JSON
            </Text>
            <AddByName label="A new field" within={['inputSchema', 'properties']} first={{ type: 'string' }} />
          </Stack>
          <Rows fields={childrenOf({ name: '', path: ['inputSchema'] }, draft.settings)} />
        </>
      )}
    </>
  );
}

export function Outputs(): ReactNode {
  const {
    details: { procedure },
    draft,
    get,
    set,
  } = useEditing();
  const onlyListed = get(['otherColumns']) === 'hidden';
  const isUnknown = procedure && procedure.kind !== 'method' && !procedure.columns;
  return (
    <>
      <Stack p="md" className="field">
        <Mode of="output" label="Output mode" />
        <Switch
          label="Let out only the columns that are switched on here"
          description="A column that is added to the procedure later then stays hidden."
          checked={onlyListed}
          onChange={({ target }) => set(['otherColumns'], target.checked ? 'hidden' : 'shown', 'shown')}
        />
      </Stack>
      <Rows fields={columnFields(procedure, draft.settings)} />
      <Stack className="field" p="md" gap="xs">
        <Text size="sm" c="dimmed">
          {isUnknown
            ? 'The server cannot describe this result. Run the tool under Try it and keep its shape, and its columns appear here.'
            : 'A name inside JSON, or in a later result set, can be added by hand.'}
        </Text>
        <AddByName
          label={`A name to ${onlyListed ? 'let out' : 'hide'}`}
          within={['columns']}
          first={{ hidden: !onlyListed }}
        />
      </Stack>
    </>
  );
}
