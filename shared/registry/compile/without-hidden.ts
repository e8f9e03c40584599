import { isShown, withoutRawJson } from '../column-names.ts';
import type { JsonSchema } from '../json-schema.ts';
import { isObject } from '../values/json.ts';

/** Keywords that allow more when a schema within them does. `oneOf` and `not` may allow less. */
const PRUNABLE = ['items', 'additionalProperties', 'prefixItems', 'allOf', 'anyOf'];
const PRUNABLE_MAPS = ['properties', 'patternProperties', '$defs', 'definitions'];
const BY_NAME = ['properties', 'dependentSchemas'];
const DATA = ['const', 'enum', 'default', 'examples'];

function keysIn(data: unknown): string[] {
  if (Array.isArray(data)) return data.flatMap(keysIn);
  return isObject(data) ? [...Object.keys(data), ...keysIn(Object.values(data))] : [];
}

/** The fields that a keyword speaks of, at any depth. */
function namesIn([keyword, value]: [string, unknown]): string[] {
  if (keyword === 'required') return value as string[];
  if (keyword === 'dependentRequired') return Object.entries(value as Record<string, string[]>).flat(2);
  if (DATA.includes(keyword)) return keysIn(value);
  const isMap = BY_NAME.includes(keyword) || PRUNABLE_MAPS.includes(keyword);
  const children = (isMap ? Object.values(value as object) : [value].flat()).filter(isObject);
  const own = BY_NAME.includes(keyword) ? Object.keys(value as object) : [];
  return [...own, ...children.flatMap((child) => Object.entries(child).flatMap(namesIn))];
}

/** A schema that described a hidden field would give it away, and one that required it would fit no result. */
export function withoutHidden<Schema extends JsonSchema>(schema: Schema, hidden: string[]): Schema {
  if (hidden.length === 0) return schema;
  const isOpen = (name: string): boolean =>
    isShown([name.toLowerCase(), withoutRawJson(name).toLowerCase()], { hidden });
  const pruned = (child: unknown): unknown =>
    Array.isArray(child) ? child.map(pruned) : isObject(child) ? withoutHidden(child, hidden) : child;
  const entries = Object.entries(schema).flatMap(([keyword, value]): [string, unknown][] => {
    if (namesIn([keyword, value]).every(isOpen)) return [[keyword, value]];
    if (keyword === 'required') return [[keyword, (value as string[]).filter(isOpen)]];
    if (PRUNABLE.includes(keyword)) return [[keyword, pruned(value)]];
    if (!PRUNABLE_MAPS.includes(keyword)) return [];
    const children = Object.entries(value as object).filter(([name]) => keyword !== 'properties' || isOpen(name));
    return [[keyword, Object.fromEntries(children.map(([name, child]) => [name, pruned(child)]))]];
  });
  return Object.fromEntries(entries) as Schema;
}
