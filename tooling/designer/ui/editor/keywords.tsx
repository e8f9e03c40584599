import { Autocomplete, NativeSelect, SimpleGrid } from '@mantine/core';
import type { ReactNode } from 'react';
import { withChange } from '../../../project/edit/settings.ts';
import { useEditing } from './editing.ts';
import { formOf, typeFor, type Field, type Form } from './fields.ts';
import { LineSetting, ListSetting, NumberSetting, numberOrText, textOf } from './inputs.tsx';

const FORMATS = ['email', 'uri', 'uuid', 'date', 'date-time', 'time', 'duration', 'hostname', 'ipv4', 'ipv6'];
const TYPES = ['string', 'integer', 'number', 'boolean', 'array', 'object'];
const OF_ONE_FORM = ['format', 'pattern', 'enum', 'items', 'properties', 'required'];
const BOUNDS: Partial<Record<Form, Record<string, string>>> = {
  number: { minimum: 'Minimum', maximum: 'Maximum' },
  string: { minLength: 'Minimum length', maxLength: 'Maximum length' },
  array: { minItems: 'Minimum items', maxItems: 'Maximum items' },
};

export function parserFor(form: Form): (text: string) => unknown {
  if (form === 'boolean') return (text) => (text === 'true' || text === 'false' ? text === 'true' : text);
  return form === 'number' ? numberOrText : (text) => text;
}

/** The types that the config can give a field in place of its own. */
function otherTypes({ type, path, parameter }: Field, form: Form): string[] {
  if (!type || type.kind === 'json' || (type.kind === 'text' && parameter)) return TYPES;
  return form === 'number' && path.length === 2 ? ['string'] : [];
}

/** The JSON Schema keywords that can apply to a field. */
export function Keywords({ field }: { field: Field }): ReactNode {
  const { draft, get, set, issueAt } = useEditing();
  const form = formOf(field, draft.settings);
  const at = (keyword: string): string[] => [...field.path, keyword];
  const type = textOf([get(at('type'))].flat().find((name) => name !== 'null'));
  const types = otherTypes(field, form);
  const retype = (name: string): void => {
    const value = name === '' ? undefined : field.path.length > 2 ? typeFor(field, name) : name;
    // The old form's rules would otherwise stay, with no control to show them.
    if (formOf(field, withChange(draft.settings, { path: at('type'), value })) !== form)
      for (const keyword of [...Object.keys(BOUNDS[form] ?? {}), ...OF_ONE_FORM]) set(at(keyword), undefined);
    set(at('type'), value);
  };
  return (
    <>
      <SimpleGrid cols={{ base: 2, sm: 3 }} spacing="xs" verticalSpacing="xs">
        {Object.entries(BOUNDS[form] ?? {}).map(([keyword, label]) => (
          <NumberSetting key={keyword} size="xs" path={at(keyword)} label={label} />
        ))}
        {form === 'string' && (
          <>
            <Autocomplete
              size="xs"
              label="Format"
              data={FORMATS}
              value={textOf(get(at('format')))}
              error={issueAt(at('format'))}
              onChange={(format) => set(at('format'), format || undefined)}
            />
            <LineSetting size="xs" path={at('pattern')} label="Pattern" spellCheck={false} />
          </>
        )}
        {types.length > 0 && (
          <NativeSelect
            size="xs"
            label="Type"
            data={[...new Set(['', ...types, type])].map((value) => ({
              value,
              label: value || (field.type ? 'As the source has it' : 'Any'),
            }))}
            value={type}
            error={issueAt(at('type'))}
            onChange={({ target }) => retype(target.value)}
          />
        )}
      </SimpleGrid>
      {(form === 'string' || form === 'number') && (
        <ListSetting size="xs" path={at('enum')} label="Allowed values" parse={parserFor(form)} />
      )}
    </>
  );
}
