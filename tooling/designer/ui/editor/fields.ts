import { nameColumns } from '../../../../shared/registry/column-names.ts';
import { columnsOf } from '../../../../shared/registry/drift/differences.ts';
import type { Parameter, Procedure } from '../../../../shared/registry/lock.ts';
import { isOutput } from '../../../../shared/registry/tool.ts';
import type { ValueType } from '../../../../shared/registry/value-type.ts';
import { isSettings, valueAt, type Settings } from '../../../project/edit/settings.ts';

export type Form = 'string' | 'number' | 'boolean' | 'array' | 'object' | 'any';

/** A parameter or a column, or something inside one. */
export interface Field {
  name: string;
  /** Where its keywords are, or would be, in the tool's settings. */
  path: string[];
  /** Undefined for what only the config describes. */
  type?: ValueType;
  /** The source's own. */
  description?: string;
  parameter?: Parameter;
  /** Its entry under `columns`. Hiding goes by name, at any depth. */
  columnPath?: string[];
  /** The entry of an earlier column of the same name, which hides this one too. */
  twinPath?: string[];
}

const FORMS: Partial<Record<string, Form>> = {
  integer: 'number',
  decimal: 'number',
  float: 'number',
  number: 'number',
  boolean: 'boolean',
  array: 'array',
  record: 'object',
  map: 'object',
  object: 'object',
  json: 'any',
  any: 'any',
};

export function formOf({ type, path }: Field, settings: Settings): Form {
  const configured = [valueAt(settings, [...path, 'type'])].flat().find((name) => name !== 'null') as
    | string
    | undefined;
  const kind = type && type.kind !== 'text' && type.kind !== 'json' ? type.kind : (configured ?? type?.kind ?? 'any');
  return FORMS[kind] ?? 'string';
}

/** Anything inside a result may be null, and a result that breaks its schema is not delivered. */
export function typeFor({ path }: Field, name: string): string | string[] {
  return path[0] === 'columns' ? [name, 'null'] : name;
}

function keysAt(settings: Settings, path: string[]): string[] {
  const map = valueAt(settings, path);
  return isSettings(map) ? Object.keys(map) : [];
}

/** The config may spell a name in another letter case, or with its `@`. */
function pathTo(settings: Settings, within: string[], names: string[]): string[] {
  const [keys, lower] = [keysAt(settings, within), names.map((name) => name.toLowerCase())];
  const key = keys.includes(names[0]!)
    ? undefined
    : keys.find((found) => lower.includes(found.replace(/^@/, '').toLowerCase()));
  return [...within, key ?? names[0]!];
}

export function childrenOf(field: Field, settings: Settings): Field[] {
  const { type, path } = field;
  if (type?.kind === 'array') return [{ name: 'each item', path: [...path, 'items'], type: type.items }];
  if (type?.kind === 'map') return [{ name: 'each value', path: [...path, 'additionalProperties'], type: type.items }];
  const isResult = path[0] === 'columns';
  const column = (name: string): string[] | undefined => (isResult ? pathTo(settings, ['columns'], [name]) : undefined);
  const within = [...path, 'properties'];
  if (type?.kind === 'record') {
    const fields = type.fields.filter(({ filled }) => isResult || filled !== 'always');
    return fields.map(({ name, type: of, description }) => ({
      name,
      type: of,
      description,
      path: pathTo(settings, within, [name]),
      columnPath: column(name),
    }));
  }
  if (formOf(field, settings) === 'array') return [{ name: 'each item', path: [...path, 'items'] }];
  return keysAt(settings, within).map((name) => ({ name, path: [...within, name], columnPath: column(name) }));
}

/** Entries that no field accounts for: a name from a later result set, or one that the source has lost. */
function strays(fields: Field[], settings: Settings, section: string): Field[] {
  const all = (field: Field): Field[] => [field, ...childrenOf(field, settings).flatMap(all)];
  // An inner field's switch accounts for an entry that does no more than hide it.
  const switched = fields
    .flatMap(all)
    .filter(({ columnPath }) => columnPath && String(keysAt(settings, columnPath)) === 'hidden');
  const known = new Set([...fields.map(({ path }) => path[1]), ...switched.map(({ columnPath }) => columnPath![1])]);
  return keysAt(settings, [section])
    .filter((name) => !known.has(name))
    .map((name) => ({ name, path: [section, name] }));
}

export function parameterFields(procedure: Procedure | undefined, properties: string[], settings: Settings): Field[] {
  const fields = (procedure?.parameters ?? []).map((parameter, index): Field => {
    const { name, type, description } = parameter;
    return {
      name: properties[index]!,
      path: pathTo(settings, ['parameters'], [properties[index]!, name]),
      type,
      description,
      parameter,
    };
  });
  const inputs = fields.filter(({ parameter }) => parameter!.mode !== 'out' && parameter!.type.kind !== 'cursor');
  return [...inputs, ...strays(fields, settings, 'parameters')];
}

export function columnFields(procedure: Procedure | undefined, settings: Settings): Field[] {
  const groups: Pick<Parameter, 'name' | 'type' | 'description'>[][] = procedure
    ? [columnsOf(procedure) ?? [], procedure.parameters.filter(isOutput)]
    : [];
  const fields = groups.flatMap((columns) =>
    nameColumns(columns).map(({ key, aliases: [own, base], rawJson }, index): Field => {
      const { name, type, description } = columns[index]!;
      const path = pathTo(settings, ['columns'], rawJson ? [key, name] : [key]);
      const twinPath = own === base ? undefined : pathTo(settings, ['columns'], [base!]);
      return {
        name: key,
        path,
        columnPath: path,
        twinPath,
        description,
        type: rawJson ? { sql: 'JSON', kind: 'json' } : type,
      };
    }),
  );
  return [...fields, ...strays(fields, settings, 'columns').map((field) => ({ ...field, columnPath: field.path }))];
}
