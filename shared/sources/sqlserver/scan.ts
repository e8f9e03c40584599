import type { Connection } from 'tedious';
import { isErrorMessage } from '../../registry/column-names.ts';
import { groupBy } from '../../registry/group-by.ts';
import type { Parameter, Procedure } from '../../registry/lock.ts';
import { qualifiedName } from '../../registry/qualified-name.ts';
import type { Field, ValueType } from '../../registry/value-type.ts';
import { contextDetector } from './babelfish.ts';
import {
  readCatalog,
  type Catalog,
  type ParameterRow,
  type ProcedureRow,
  type ResultColumnRow,
  type TableColumnRow,
} from './catalog.ts';
import { describeParameter, describeProcedure } from './comments.ts';
import { evaluateDefault, literalDefault } from './defaults.ts';
import { readHeader, type Header } from './header.ts';
import type { Token } from './lexer.ts';
import { reachOf } from './rights.ts';
import { inputOnlyType, systemType } from './types.ts';

const UNREADABLE =
  'Its definition is encrypted or not visible, so its defaults are unknown: every argument is optional, and an OUTPUT parameter starts as NULL. Grant VIEW DEFINITION to the login that scans.';
const UNREADABLE_BODY =
  'Its definition is encrypted or not visible, so the rights that it needs are unknown. Grant VIEW DEFINITION to the login that scans.';

type Evaluate = (tokens: Token[], type: ValueType) => Promise<NonNullable<Parameter['default']>>;

function tableType(columns: TableColumnRow[]): ValueType | undefined {
  const fields: Field[] = [];
  for (const column of columns) {
    const type = systemType(column) ?? inputOnlyType(column.name);
    if (!type) return undefined;
    const filled =
      column.is_generated || column.name === 'timestamp' ? 'always' : column.has_default ? 'default' : undefined;
    fields.push({ name: column.label!, type, required: !column.is_nullable || undefined, filled });
  }
  const table = { schema: columns[0]!.table_schema, name: columns[0]!.table_name };
  const sql = qualifiedName(table);
  return { sql, kind: 'array', items: { sql, kind: 'record', fields, table } };
}

/** No rows mean that the procedure returns no result set. */
function resultShape(rows: ResultColumnRow[]): Procedure['columns'] {
  if (rows.some((row) => row.error_number !== null)) return undefined;
  // The branch that reports an error is not the result, and an unnamed max column may be FOR JSON.
  const [only] = rows.length === 1 ? rows : [];
  if (only && (only.label ? isErrorMessage(only.label) : only.max_length < 0)) return undefined;
  return rows.map((row) => ({ name: row.label ?? '', type: systemType(row) ?? { sql: row.name, kind: 'any' } }));
}

/** Joins what the catalog and the definitions say into signatures. */
export class Signatures {
  readonly #evaluate: Evaluate;
  readonly #parameters: Map<number, ParameterRow[]>;
  readonly #tableTypes: Map<number, TableColumnRow[]>;
  readonly #results: Map<number, ResultColumnRow[]> | undefined;
  readonly #descriptions: Map<string, string | undefined>;

  constructor(catalog: Catalog, evaluate: Evaluate) {
    this.#evaluate = evaluate;
    this.#parameters = groupBy(catalog.parameters, (row) => row.object_id);
    this.#tableTypes = groupBy(catalog.tableColumns, (row) => row.table_type_id);
    this.#results = catalog.results && groupBy(catalog.results, (row) => row.object_id);
    this.#descriptions = new Map(
      catalog.descriptions.map((row) => [`${row.major_id}.${row.minor_id}`, row.text?.trim() || undefined]),
    );
  }

  #typeOf(row: ParameterRow): ValueType | undefined {
    if (row.is_cursor_ref) return undefined;
    const columns = this.#tableTypes.get(row.user_type_id);
    if (columns) return tableType(columns);
    return systemType(row) ?? (row.is_output ? undefined : inputOnlyType(row.name));
  }

  async #parameter(
    row: ParameterRow,
    type: ValueType,
    header: Header | undefined,
    index: number,
    optional: boolean,
  ): Promise<Parameter> {
    const declared = header?.parameters[index];
    const name = declared?.name ?? row.label!.slice(1);
    let fallback = declared?.default
      ? literalDefault(declared.default, type)
      : optional || row.has_default_value
        ? {}
        : undefined;
    // An OUTPUT parameter's default is sent with each call, so it has to be exactly the server's.
    if (row.is_output && declared?.default && fallback?.value !== null)
      fallback = await this.#evaluate(declared.default, type);
    const description =
      this.#descriptions.get(`${row.object_id}.${row.parameter_id}`) ?? (header && describeParameter(header, index));
    return { name, type, mode: row.is_output ? 'inout' : undefined, default: fallback, description };
  }

  async of(row: ProcedureRow): Promise<Procedure> {
    const rows = this.#parameters.get(row.object_id) ?? [];
    const read = readHeader(row.definition ?? '');
    const header = read?.parameters.length === rows.length ? read : undefined;
    const unreadable = !header && !row.is_clr && rows.length > 0;
    const procedure: Procedure = {
      schema: row.schema_name,
      // A renamed procedure keeps its old name in its definition.
      name: header?.name.toLowerCase() === row.name.toLowerCase() ? header.name : row.name,
      kind: 'procedure',
      description: this.#descriptions.get(`${row.object_id}.0`) ?? (header && describeProcedure(header)),
      parameters: [],
      commits: true,
      columns: this.#results && resultShape(this.#results.get(row.object_id) ?? []),
      ...reachOf(row.definition ?? ''),
      note: unreadable ? UNREADABLE : !row.definition && !row.is_clr ? UNREADABLE_BODY : undefined,
    };
    for (const [index, parameterRow] of rows.entries()) {
      const type = this.#typeOf(parameterRow);
      if (!type) {
        const what = parameterRow.is_cursor_ref
          ? 'a cursor'
          : `of the type ${parameterRow.name || 'that this login cannot see'}`;
        procedure.problem = `${parameterRow.label} is ${what}, which cannot be ${parameterRow.is_output ? 'an OUTPUT parameter of a tool' : 'sent'}. Wrap the procedure in one that converts it.`;
        return { ...procedure, parameters: [] };
      }
      const parameter = await this.#parameter(parameterRow, type, header, index, unreadable);
      if (parameter.mode && header?.parameters[index]?.default && parameter.default?.value === undefined) {
        procedure.problem = `The default of the OUTPUT parameter @${parameter.name} is no constant of its type. Wrap the procedure in one that passes a value.`;
      }
      procedure.parameters.push(parameter);
    }
    return procedure;
  }
}

export async function scan(connection: Connection, progress: (step: string) => void): Promise<Procedure[]> {
  const catalog = await readCatalog(connection, progress);
  const evaluated = new Map<string, NonNullable<Parameter['default']>>();
  const signatures = new Signatures(catalog, async (tokens, type) => {
    const key = [type.sql, ...tokens.map(({ text }) => text)].join(' ');
    if (!evaluated.has(key)) evaluated.set(key, await evaluateDefault(connection, tokens, type));
    return evaluated.get(key)!;
  });
  const procedures: Procedure[] = [];
  const setsContext = await contextDetector(connection);
  for (const row of catalog.procedures)
    procedures.push({ ...(await signatures.of(row)), setsContext: setsContext(row.definition) || undefined });
  return procedures;
}
