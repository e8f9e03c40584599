import type { JsonSchema } from '../json-schema.ts';
import { typesOf } from '../values/loosen.ts';

const ANNOTATIONS = new Set(['title', 'description', 'default', 'examples', 'deprecated', '$comment']);
const NUMBER_KEYWORDS = ['minimum', 'maximum'];

/** Whether a schema can refuse anything. */
export function constrains(schema: JsonSchema): boolean {
  return Object.keys(schema).some((keyword) => !ANNOTATIONS.has(keyword));
}

function combine(keyword: string, own: unknown, configured: unknown): unknown {
  if (own === undefined) return configured;
  if (keyword === 'minimum') return Math.max(own as number, configured as number);
  if (keyword === 'maximum' || keyword === 'maxLength') return Math.min(own as number, configured as number);
  if (keyword === 'required') return [...new Set([...(own as string[]), ...(configured as string[])])];
  if (keyword === 'items') return narrow(own as JsonSchema, configured as JsonSchema);
  if (keyword !== 'properties') return configured;
  const fields = new Map(Object.entries(own as Record<string, JsonSchema>));
  for (const [name, field] of Object.entries(configured as Record<string, JsonSchema>)) {
    fields.set(name, narrow(fields.get(name) ?? {}, field));
  }
  return Object.fromEntries(fields);
}

/** The same schema, which null satisfies too. */
export function orNull({ const: only, ...schema }: JsonSchema): JsonSchema {
  const options = only === undefined ? schema.enum : [only];
  return {
    ...schema,
    ...(schema.type && { type: [...new Set([...typesOf(schema), 'null' as const])] }),
    ...(options && { enum: [...new Set([...options, null])] }),
  };
}

function isWideNumber(schema: JsonSchema): boolean {
  const types = typesOf(schema);
  return !schema.enum && types.includes('string') && (types.includes('integer') || types.includes('number'));
}

/**
 * Lays configured keywords over a type's own. Of two bounds, the tighter holds. Where a result's own type
 * allows NULL, or a string for a wide number, that stays, whatever the config says.
 */
export function narrow(own: JsonSchema, configured: JsonSchema): JsonSchema {
  const schema = { ...own };
  if (configured.type === 'string') for (const keyword of NUMBER_KEYWORDS) delete schema[keyword];
  for (const [keyword, value] of Object.entries(configured)) schema[keyword] = combine(keyword, own[keyword], value);
  if (isWideNumber(own) && !typesOf(schema).includes('string')) schema.type = [...typesOf(schema), 'string'];
  return typesOf(own).includes('null') ? orNull(schema) : schema;
}
