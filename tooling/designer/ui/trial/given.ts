import type { JsonSchema } from '../../../../shared/registry/json-schema.ts';

/** What the form holds for one value. Leaving it out, null and an empty text are three different things. */
export interface Given {
  mode: 'absent' | 'null' | 'value';
  text?: string;
  items?: Given[];
  fields?: ReadonlyMap<string, Given>;
}

export const ABSENT: Given = { mode: 'absent' };

const JSON_NUMBER = /^-?(?:0|[1-9]\d*)(?:\.\d+)?(?:e[+-]?\d+)?$/i;

export type Control = 'choice' | 'number' | 'text' | 'list' | 'fields' | 'json';

export function choicesOf(schema: JsonSchema): unknown[] | undefined {
  return schema.enum?.filter((option) => option !== null) ?? (schema.type === 'boolean' ? [true, false] : undefined);
}

export function controlFor(schema: JsonSchema): Control {
  const type = [schema.type].flat().find((name) => name !== 'null');
  if (choicesOf(schema)) return 'choice';
  if (type === 'integer' || type === 'number') return 'number';
  if (type === 'array') return 'list';
  if (schema.properties) return 'fields';
  return type === 'string' ? 'text' : 'json';
}

function isJson(text: string): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}

/** Built as text, so that a long number keeps its digits. What is not of its type goes as a string, for the tool to judge. */
export function jsonOf({ mode, text = '', items = [], fields }: Given, schema: JsonSchema): string {
  if (mode !== 'value') return 'null';
  switch (controlFor(schema)) {
    case 'number':
      return JSON_NUMBER.test(text.trim()) ? text.trim() : JSON.stringify(text);
    case 'text':
      return JSON.stringify(text);
    case 'choice': {
      const choices = choicesOf(schema)!.map((choice) => JSON.stringify(choice));
      return choices.includes(text) ? text : (choices[0] ?? 'null');
    }
    case 'json':
      return isJson(text) ? text : JSON.stringify(text);
    case 'list':
      return `[${items.map((item) => jsonOf(item, schema.items ?? {})).join(', ')}]`;
    case 'fields': {
      const members = Object.entries(schema.properties!).flatMap(([name, of]) => {
        const field = fields?.get(name) ?? ABSENT;
        return field.mode === 'absent' ? [] : [`${JSON.stringify(name)}: ${jsonOf(field, of)}`];
      });
      return `{${members.join(', ')}}`;
    }
  }
}
