import { FOR_XML, isShown, nameColumns, possibleRenames } from '../../registry/column-names.ts';
import { deliveredColumn } from '../../registry/drift/exposure.ts';
import type { JsonSchema } from '../../registry/json-schema.ts';
import { Undeliverable, type ResultColumn } from '../../registry/source.ts';
import type { Tool } from '../../registry/tool.ts';
import { OVERSIZED, UnnamedFields, type Cell } from '../../registry/value-type.ts';
import type { Json } from '../../registry/values/json.ts';
import { satisfies } from '../../registry/values/validate.ts';
import { numberAsString, parseJsonText, shapeEmbedded, unlessHiding } from './embedded.ts';
import { RowWriter } from './row-writer.ts';
import type { ResultRules } from './spelling.ts';

/** A column that may leave the server, with all that was decided about it before its first row. */
export interface ShownColumn {
  index: number;
  key: string;
  /** `"key":`, after a comma unless it is the first. */
  prefix: string;
  parses: boolean;
  asString: boolean;
  schema: JsonSchema | undefined;
  constrained: boolean;
  /** The forms of value (number, string, …) that have been checked against the schema. */
  checked: string[];
}

/** `shape` is the published schema of the object that these columns make, if there is one. */
export function showColumns(columns: ResultColumn[], rules: ResultRules, shape: JsonSchema | undefined): ShownColumn[] {
  const published = shape?.properties ?? {};
  const shown: ShownColumn[] = [];
  for (const [index, { key, aliases, rawJson }] of nameColumns(columns).entries()) {
    if (!isShown(aliases, rules)) continue;
    if (aliases[0] === FOR_XML) unlessHiding(key, 'it is FOR XML', rules);
    shown.push({
      index,
      key,
      prefix: `${shown.length > 0 ? ',' : ''}${JSON.stringify(key)}:`,
      parses: rawJson && !columns[index]!.json,
      asString: aliases.some((alias) => rules.asString.includes(alias)),
      schema: Object.hasOwn(published, key) ? published[key] : undefined,
      constrained: rules.constrained.includes(aliases[0]!),
      checked: [],
    });
  }
  return shown;
}

/** Refuses a result that would put other data where the tool's known shape has it delivered. */
export function refuseIfExposing(
  columns: ResultColumn[],
  { procedure: { columns: known, recorded }, output }: Tool,
): void {
  if (!known) return;
  const nameOf = (shape: { name: string }[]): string | undefined => deliveredColumn(shape, output)?.aliases[0];
  // A lone column may be labelled differently by the catalog and by the result, and cannot have changed places.
  const several = known.length > 0 && Math.max(known.length, columns.length) > 1;
  const deliversAnother = output.mode !== 'rows' && several && nameOf(known) !== nameOf(columns);
  const renames = output.hidden.length > 0 && possibleRenames(nameColumns(known), nameColumns(columns), output);
  if (deliversAnother || renames)
    throw new Undeliverable(
      `its columns have changed since ${recorded ? 'their shape was recorded' : 'the last scan'}`,
    );
}

export function shapeCell(given: Json | UnnamedFields, column: ShownColumn, rules: ResultRules): Json {
  const cell =
    given instanceof UnnamedFields
      ? unlessHiding(given.text, `the column ${column.key} is a composite whose fields have no names`, rules)
      : given;
  let value = column.parses && typeof cell === 'string' ? parseJsonText(cell, `the column ${column.key}`) : cell;
  if (value === null) return null;
  if (typeof value === 'object') value = shapeEmbedded(value, rules, 'cell');
  else if (column.asString) value = typeof value === 'boolean' ? String(value) : numberAsString(value);
  if (!column.schema) return value;
  // A column has one SQL type, so one number or string shows whether that is still the published type.
  const form = typeof value === 'number' && !Number.isInteger(value) ? 'fraction' : typeof value;
  if (!column.checked.includes(form)) {
    if (!satisfies(value, column.schema))
      throw new Undeliverable(`the column ${column.key} does not match the tool's output schema`);
    if (!column.constrained) column.checked.push(form);
  }
  return value;
}

/** A row as a JSON object, or undefined if one of its values was too long to keep. */
export function rowJson(cells: readonly Cell[], columns: ShownColumn[], rules: ResultRules): string | undefined {
  const row = new RowWriter();
  row.raw('{');
  for (const column of columns) {
    const cell = cells[column.index]!;
    if (cell === OVERSIZED) return undefined;
    row.raw(column.prefix);
    row.value(shapeCell(cell, column, rules));
  }
  row.raw('}');
  return row.end();
}
