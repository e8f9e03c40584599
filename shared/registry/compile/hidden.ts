import { withoutRawJson } from '../column-names.ts';
import type { ToolConfig } from '../config.ts';
import type { Report } from '../errors.ts';
import type { JsonSchema } from '../json-schema.ts';
import type { Procedure } from '../lock.ts';
import { Spellings } from '../misspelling.ts';
import { isOutput, type OutputRules } from '../tool.ts';
import { partsOf } from '../value-type.ts';
import { isObject } from '../values/json.ts';

const ONE_SCHEMA = ['items', 'additionalProperties'];
const SCHEMA_LISTS = ['prefixItems', 'allOf', 'anyOf', 'oneOf'];
const SCHEMA_MAPS = ['properties', 'patternProperties', '$defs', 'definitions'];

/** A schema that described a hidden field would give it away, and one that required it would fit no result. */
export function withoutHidden<Schema extends JsonSchema>(schema: Schema, hidden: string[]): Schema {
  const isOpen = (name: string): boolean =>
    ![name, withoutRawJson(name)].some((spelling) => hidden.includes(spelling.toLowerCase()));
  const within = (child: unknown): unknown => (isObject(child) ? withoutHidden(child, hidden) : child);
  const entries = Object.entries(schema).map(([keyword, value]) => {
    if (keyword === 'required') return [keyword, (value as string[]).filter(isOpen)];
    if (SCHEMA_LISTS.includes(keyword)) return [keyword, (value as unknown[]).map(within)];
    if (!SCHEMA_MAPS.includes(keyword)) return [keyword, ONE_SCHEMA.includes(keyword) ? within(value) : value];
    const children = Object.entries(value as object).filter(([name]) => keyword !== 'properties' || isOpen(name));
    return [keyword, Object.fromEntries(children.map(([name, child]) => [name, within(child)]))];
  });
  return Object.fromEntries(entries) as Schema;
}

/** Holds the hidden names against all that the lock knows of a result. */
export function knownSpellings(procedure: Procedure, rules: OutputRules, listed: string[]): Spellings {
  const spellings = new Spellings(rules, listed);
  const outermost = [procedure.columns ?? [], procedure.parameters.filter(isOutput)];
  for (const columns of outermost) spellings.addColumns(columns);
  const types = [...outermost.flat().map(({ type }) => type), ...(procedure.returns ? [procedure.returns] : [])];
  for (const part of types.flatMap(partsOf)) {
    for (const { name } of part.kind === 'record' ? part.fields : [])
      spellings.addName(name.toLowerCase(), !rules.hidden.includes(name.toLowerCase()));
  }
  return spellings;
}

/** Where a result holds JSON, any name may be a key in it. One so near to a known name is more likely a slip. */
export function reportSlips(columns: ToolConfig['columns'], spellings: Spellings, report: Report): void {
  for (const [name, { hidden, laterSet }] of Object.entries(columns)) {
    const meant = hidden && !laterSet && spellings.meantBy(withoutRawJson(name).toLowerCase());
    if (meant) report(['columns', name], `did you mean "${meant}"? If that one may be shown, list it too.`);
  }
}
