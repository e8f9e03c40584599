import { FOR_JSON, isShown, nameColumns, type ColumnName } from '../column-names.ts';
import type { ToolConfig } from '../config.ts';
import type { Report } from '../errors.ts';
import type { JsonSchema } from '../json-schema.ts';
import type { Engine, Procedure } from '../lock.ts';
import { qualifiedName } from '../qualified-name.ts';
import { suggest } from '../suggest.ts';
import { isOutput, type Binding, type OutputRules } from '../tool.ts';
import { partsOf, type ValueType } from '../value-type.ts';
import { schemaProblem } from '../values/validate.ts';
import { methodOutputSchema } from './method-output.ts';
import { constrains, narrow, orNull } from './narrow.ts';
import { outputTypeSchema } from './output-type.ts';
import { knownSpellings, reportSlips } from './slips.ts';
import { withoutHidden } from './without-hidden.ts';

type Column = ColumnName & { type: ValueType; description?: string };

function named(columns: { name: string; type: ValueType; description?: string }[]): Column[] {
  return nameColumns(columns).map((name, index) => ({ ...columns[index]!, ...name }));
}

function holdsNames(type: ValueType): boolean {
  return type.kind === 'array' ? holdsNames(type.items) : type.kind === 'json' || type.kind === 'record';
}

function namesWhere(tool: ToolConfig, test: (column: ToolConfig['columns'][string]) => unknown): string[] {
  const entries = Object.entries(tool.columns).filter(([, column]) => test(column));
  return [...new Set(entries.flatMap(([name]) => nameColumns([{ name }])[0]!.aliases))];
}

function rulesOf(tool: ToolConfig, procedure: Procedure, bindings: Binding[], listed: string[]): OutputRules {
  const secret = (index: number): boolean => ['value', 'claim', 'claims'].includes(bindings[index]!.from);
  return {
    mode: tool.output,
    hidden: namesWhere(tool, ({ hidden }) => hidden),
    ...(tool.otherColumns === 'hidden' && { only: listed }),
    hiddenOutputs: procedure.parameters
      .filter((parameter, index) => isOutput(parameter) && secret(index))
      .map(({ name }) => name),
    asString: namesWhere(tool, ({ type }) => type === 'string'),
    constrained: [],
  };
}

/** A column can always be NULL, even one of JSON, whose own schema names no type. */
function withConfigured(own: JsonSchema, configured: JsonSchema): JsonSchema {
  const schema = orNull(narrow(own, configured));
  if (configured.type === 'string')
    schema.enum &&= schema.enum.map((option) => (typeof option === 'number' ? String(option) : option));
  return schema;
}

export function compileOutput(
  written: ToolConfig,
  procedure: Procedure,
  { engine, bindings }: { engine: Engine; bindings: Binding[] },
  report: Report,
): { output: OutputRules; outputSchema?: JsonSchema } {
  const listed = namesWhere(written, ({ hidden }) => !hidden);
  const output = rulesOf(written, procedure, bindings, listed);
  const spellings = output.hidden.length > 0 ? knownSpellings(procedure, output, listed) : undefined;
  if (spellings?.absent.size) output.listed = listed;
  const visible = Object.entries(written.columns).map(([name, column]) => [name, withoutHidden(column, output.hidden)]);
  const tool: ToolConfig = { ...written, columns: Object.fromEntries(visible) as ToolConfig['columns'] };
  for (const [name, column] of Object.entries(tool.columns)) {
    const problem = schemaProblem(column);
    if (problem) report(['columns', name], problem);
  }
  const hasKeys = procedure.returns && partsOf(procedure.returns).some(({ kind }) => kind === 'map');
  if (hasKeys && spellings) reportSlips(tool.columns, spellings, report);
  if (procedure.kind === 'method') return { output, outputSchema: methodOutputSchema(tool, procedure, output, report) };
  if (!procedure.columns || tool.output === 'json' || procedure.columns[0]?.name.toLowerCase() === FOR_JSON)
    return { output };

  const columns = named(procedure.columns);
  const outputs = named(procedure.parameters.filter(isOutput));
  const all = [...columns, ...outputs];
  const open = all.some(({ rawJson, type }) => rawJson || holdsNames(type));
  if (open && spellings) reportSlips(tool.columns, spellings, report);
  for (const [name, { laterSet }] of open ? [] : Object.entries(tool.columns)) {
    if (laterSet || all.some(({ aliases }) => aliases.includes(name.toLowerCase()))) continue;
    const later =
      engine === 'sqlserver' || procedure.cursors ? ' If it is in a later result set, add "laterSet: true".' : '';
    report(
      ['columns', name],
      `${qualifiedName(procedure)} returns no such column.${suggest(
        name,
        all.map(({ key }) => key),
      )}${later}`,
    );
  }
  if (tool.output === 'text') return { output };

  const entries = new Map(Object.entries(tool.columns).map(([name, column]) => [name.toLowerCase(), column]));
  const columnSchema = ({ key, aliases, rawJson, type, description }: Column): [string, JsonSchema] => {
    const {
      hidden: _hidden,
      laterSet: _laterSet,
      ...configured
    } = aliases.map((alias) => entries.get(alias)).find(Boolean) ?? {};
    if (constrains(configured) || ['enum', 'array', 'record'].includes(type.kind))
      output.constrained.push(key.toLowerCase());
    const own = rawJson ? {} : outputTypeSchema(type, engine, output);
    return [key, withConfigured({ ...own, ...(description && { description }) }, configured)];
  };
  const objectOf = (members: Column[]): JsonSchema => ({
    type: 'object',
    properties: Object.fromEntries(members.filter(({ aliases }) => isShown(aliases, output)).map(columnSchema)),
  });
  const shownOutputs = named(
    procedure.parameters.filter((parameter) => isOutput(parameter) && !output.hiddenOutputs.includes(parameter.name)),
  );
  const properties: Record<string, JsonSchema> = {
    rows: { type: 'array', items: objectOf(columns) },
    ...(shownOutputs.length > 0 && { output: objectOf(shownOutputs) }),
    ...((engine === 'sqlserver' || procedure.cursors) && {
      moreResults: { type: 'array', items: { type: 'array', items: {} } },
    }),
    ...(engine === 'sqlserver' && { returnValue: { type: 'integer' } }),
    truncated: { type: 'string' },
  };
  return { output, outputSchema: { type: 'object', properties, required: ['rows'] } };
}
