import { isShown } from '../column-names.ts';
import type { ToolConfig } from '../config.ts';
import type { Report } from '../errors.ts';
import type { JsonSchema } from '../json-schema.ts';
import type { Procedure } from '../lock.ts';
import { snakeCase } from '../names.ts';
import { qualifiedName } from '../qualified-name.ts';
import { suggest } from '../suggest.ts';
import { isWrapped, type OutputRules } from '../tool.ts';
import { partsOf, type ValueType } from '../value-type.ts';
import { isNumeric } from '../values/check.ts';
import { typesOf } from '../values/loosen.ts';
import { inputTypeSchema, objectSchema } from './input-type.ts';
import { constrains, narrow, orNull } from './narrow.ts';

type Columns = Map<string, JsonSchema>;

function scalarSchema(type: ValueType): JsonSchema {
  if (type.kind === 'decimal') return { type: ['integer', 'string'] };
  // The format demands a zone, and clients refuse a result that does not fit it.
  if (type.kind === 'time') return { type: 'string', anyOf: [{ format: 'time' }, { pattern: '^[\\d:.]+$' }] };
  const { description: _hint, ...schema } = inputTypeSchema(type);
  return schema;
}

function schemaOf(type: ValueType, rules: OutputRules, columns: Columns): JsonSchema {
  const within = { ...rules, only: undefined };
  let schema: JsonSchema;
  if (type.kind === 'array') schema = { type: 'array', items: schemaOf(type.items, rules, columns) };
  else if (type.kind === 'map')
    schema = { type: 'object', additionalProperties: schemaOf(type.items, within, columns) };
  else if (type.kind === 'record') {
    const fields = type.fields.filter(({ name }) => isShown([name], rules));
    schema = objectSchema(
      fields.map(({ name, type: of, description }) => [
        name,
        described(of, description, columns.get(name), within, columns),
      ]),
      fields.filter(({ required }) => required).map(({ name }) => name),
    );
  } else schema = scalarSchema(type);
  return type.nullable ? orNull(schema) : schema;
}

function described(
  type: ValueType,
  description: string | undefined,
  configured: JsonSchema = {},
  rules: OutputRules,
  columns: Columns,
): JsonSchema {
  const sent: ValueType = isNumeric(type) && configured.type === 'string' ? { sql: type.sql, kind: 'text' } : type;
  const schema = narrow({ ...schemaOf(sent, rules, columns), ...(description && { description }) }, configured);
  return type.nullable ? orNull(schema) : schema;
}

/** Reports a `type` that no value would have, and a name under `properties` that would describe or narrow nothing. */
function checkNested(schema: JsonSchema, type: ValueType, report: Report, byName = false): void {
  const { items, properties = {} } = schema;
  const possible = isNumeric(type)
    ? ['integer', 'number', ...(byName ? ['string'] : [])]
    : typesOf(inputTypeSchema(type));
  if (typesOf(schema).some((name) => name !== 'null' && !possible.includes(name)))
    report(['type'], `does not fit ${type.sql}`);
  if (items && type.kind === 'array')
    checkNested(items, type.items, (path, message) => report(['items', ...path], message));
  const fields = type.kind === 'record' ? type.fields : [];
  for (const [name, child] of type.kind === 'map' ? [] : Object.entries(properties)) {
    const field = fields.find((candidate) => candidate.name === name);
    const here: Report = (path, message) => report(['properties', name, ...path], message);
    if (field) checkNested(child, field.type, here);
    else
      here(
        [],
        `${type.sql} has no such field.${suggest(
          name,
          fields.map((other) => other.name),
        )}`,
      );
  }
}

/** A name in `columns` means that property at any depth. Those whose keywords can refuse a value are added to the rules. */
export function methodOutputSchema(
  tool: ToolConfig,
  method: Procedure,
  rules: OutputRules,
  report: Report,
): JsonSchema | undefined {
  const { returns } = method;
  const parts = returns ? partsOf(returns) : [];
  const wrapper = returns && isWrapped(returns) ? [{ name: 'result', type: returns }] : [];
  const fields = parts.flatMap((part) => (part.kind === 'record' ? part.fields : []));
  const names = [...wrapper, ...fields].map(({ name }) => name);
  const columns: Columns = new Map();
  for (const [typed, { hidden, laterSet: _laterSet, ...keywords }] of Object.entries(tool.columns)) {
    const name = typed.toLowerCase();
    const matches = [...(hidden ? [] : wrapper), ...fields].filter((field) => field.name === name);
    const mayBeKey = parts.some(({ kind }) => kind === 'map') && !names.includes(snakeCase(typed));
    if (matches.length === 0 && !mayBeKey)
      report(
        ['columns', typed],
        `${qualifiedName(method)} returns no such property.${suggest(snakeCase(typed), names)}`,
      );
    for (const { type } of matches)
      checkNested(keywords, type, (path, message) => report(['columns', typed, ...path], message), true);
    if (constrains(keywords)) rules.constrained.push(name);
    columns.set(name, keywords);
  }
  if (!returns || tool.output === 'text') return undefined;
  if (wrapper.length === 0) return schemaOf(returns, rules, columns);
  return objectSchema([['result', described(returns, undefined, columns.get('result'), rules, columns)]], ['result']);
}
