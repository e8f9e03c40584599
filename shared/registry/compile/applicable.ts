import type { Path, Report } from '../errors.ts';
import type { JsonSchema, TypeName } from '../json-schema.ts';
import { suggest } from '../suggest.ts';
import type { ValueType } from '../value-type.ts';
import { isNumeric, takesJsonText } from '../values/check.ts';
import { typesOf } from '../values/loosen.ts';

const FOR_NUMBERS = /imum$|^multipleOf$/;
const FOR_TEXT = /^pattern$|Length$/;
const FOR_ARRAYS = /(?:items|contains)$/i;
const FOR_OBJECTS = /(?:properties|required)$|^(?:propertyNames|dependentSchemas)$/i;

const SUBJECTS: [keywords: RegExp, types: TypeName[]][] = [
  [FOR_NUMBERS, ['integer', 'number']],
  [FOR_TEXT, ['string']],
  [FOR_ARRAYS, ['array']],
  [FOR_OBJECTS, ['object']],
];

function neverApplies(what: string): string {
  return `would never apply to ${what}. Remove it, or set a "type" that it applies to`;
}

/** Inside JSON there is no SQL type, so each keyword is held to the `type` beside it. */
export function checkWithinJson(schema: JsonSchema, path: Path, report: Report): void {
  const types = typesOf(schema);
  for (const keyword of types.length > 0 ? Object.keys(schema) : []) {
    const subjects = SUBJECTS.find(([keywords]) => keywords.test(keyword))?.[1];
    if (subjects?.every((name) => !types.includes(name)))
      report([...path, keyword], neverApplies(`a JSON ${types.join(' or ')}`));
  }
  if (schema.items) checkWithinJson(schema.items, [...path, 'items'], report);
  for (const [name, child] of Object.entries(schema.properties ?? {}))
    checkWithinJson(child, [...path, 'properties', name], report);
}

/** Reports a `type` that the parameter cannot be sent as, and each keyword that no value of it would meet. */
export function checkApplicable(schema: JsonSchema, type: ValueType, path: Path, report: Report): void {
  if (type.kind === 'json' || takesJsonText({ type, constraints: schema }))
    return checkWithinJson(schema, path, report);
  const types = typesOf(schema).filter((name) => name !== 'null');
  const asNumber = types.includes('integer') || types.includes('number');
  const structure =
    type.kind === 'array' ? 'array' : type.kind === 'record' || type.kind === 'map' ? 'object' : undefined;
  const possible = structure
    ? [structure]
    : ['string', ...(isNumeric(type) || type.kind === 'text' ? ['integer', 'number'] : [])];
  if (type.kind === 'boolean' || type.kind === 'text') possible.push('boolean');
  if (types.some((name) => !possible.includes(name))) report([...path, 'type'], `cannot be sent as ${type.sql}`);

  for (const keyword of Object.keys(schema)) {
    const idle =
      (FOR_NUMBERS.test(keyword) && !isNumeric(type) && !asNumber) ||
      (FOR_TEXT.test(keyword) && (structure || (isNumeric(type) && schema.type !== 'string'))) ||
      (FOR_ARRAYS.test(keyword) && structure !== 'array') ||
      (FOR_OBJECTS.test(keyword) && structure !== 'object');
    if (idle) report([...path, keyword], neverApplies(type.sql));
  }
  if (type.kind === 'array' && schema.items) checkApplicable(schema.items, type.items, [...path, 'items'], report);
  if (type.kind !== 'record') return;
  const names = type.fields.map((field) => field.name);
  for (const [name, child] of Object.entries(schema.properties ?? {})) {
    const [field, at] = [type.fields[names.indexOf(name)], [...path, 'properties', name]];
    if (field) checkApplicable(child, field.type, at, report);
    else report(at, `${type.sql} has no such field.${suggest(name, names)}`);
  }
}
