import type { Connection } from 'tedious';
import { CallFailure } from '../../registry/source.ts';
import { query } from './query.ts';
import type { TypeFacts } from './types.ts';

// Names are cast because Babelfish would send them in a code page. No query here runs a procedure.
// sys.procedures is filtered and joined on this side, since Babelfish takes a minute to do that for 5,000 of them.

export interface ProcedureRow {
  object_id: number;
  schema_name: string;
  name: string;
  definition: string | null;
  is_clr: boolean;
}

export interface TypedRow extends TypeFacts {
  /** Of the parameter or the column. */
  label: string | null;
  user_type_id: number;
}

export interface ParameterRow extends TypedRow {
  object_id: number;
  parameter_id: number;
  is_output: boolean;
  is_cursor_ref: boolean;
  /** Known to the catalog for CLR procedures alone. */
  has_default_value: boolean | null;
}

export interface TableColumnRow extends TypedRow {
  table_type_id: number;
  table_schema: string;
  table_name: string;
  is_nullable: boolean;
  is_generated: boolean;
  has_default: boolean;
}

export interface ResultColumnRow extends TypedRow {
  object_id: number;
  error_number: number | null;
}

export interface Catalog {
  procedures: ProcedureRow[];
  parameters: ParameterRow[];
  tableColumns: TableColumnRow[];
  descriptions: { major_id: number; minor_id: number; text: string | null }[];
  /** Undefined where the server cannot describe results at all. */
  results: ResultColumnRow[] | undefined;
}

/** Leaves out Microsoft's own procedures, and those that Management Studio adds for its diagrams. */
const OWN = `p.is_ms_shipped = 0 AND p.type IN ('P', 'PC') AND NOT EXISTS (
  SELECT 1 FROM sys.extended_properties x
  WHERE x.class = 1 AND x.major_id = p.object_id AND x.name = 'microsoft_database_tools_support')`;

function codePageOf(collation: string): string {
  return `CAST(COLLATIONPROPERTY(${collation}, 'CodePage') AS int)`;
}

/** A subquery, so that it is worked out once. */
export const DATABASE_CODE_PAGE = `(SELECT ${codePageOf("CAST(DATABASEPROPERTYEX(DB_NAME(), 'Collation') AS nvarchar(128))")})`;

/** An alias type goes by its base type's name. `t` is the declared type, and `b` its base. */
function typeFacts(of: string, codePage = codePageOf(`${of}.collation_name`)): string {
  return `CAST(${of}.name AS nvarchar(128)) AS label, ${of}.user_type_id, ${of}.max_length, ${of}.precision, ${of}.scale,
    CAST(COALESCE(CASE WHEN t.is_user_defined = 0 THEN t.name END, b.name, t.name, '') AS nvarchar(128)) AS name, ${codePage} AS code_page`;
}

function typeJoins(of: string): string {
  return `LEFT JOIN sys.types t ON t.user_type_id = ${of}.user_type_id
    LEFT JOIN sys.types b ON b.user_type_id = ${of}.system_type_id AND b.is_user_defined = 0`;
}

const PROCEDURES = `SELECT p.object_id, CAST(SCHEMA_NAME(p.schema_id) AS nvarchar(128)) AS schema_name,
    CAST(p.name AS nvarchar(128)) AS name,
    CAST(CASE WHEN p.type = 'PC' THEN 1 ELSE 0 END AS bit) AS is_clr,
    CAST(CASE WHEN ${OWN} THEN 1 ELSE 0 END AS bit) AS is_own
  FROM sys.procedures p`;

const DEFINITIONS = 'SELECT object_id, CAST(definition AS nvarchar(max)) AS definition FROM sys.sql_modules';

const PARAMETERS = `SELECT a.object_id, a.parameter_id, a.is_output, a.is_cursor_ref, a.has_default_value, ${typeFacts('a', DATABASE_CODE_PAGE)}
  FROM sys.all_parameters a ${typeJoins('a')}
  WHERE a.parameter_id > 0 ORDER BY a.object_id, a.parameter_id`;

const TABLE_COLUMNS = `SELECT tt.user_type_id AS table_type_id, CAST(SCHEMA_NAME(tt.schema_id) AS nvarchar(128)) AS table_schema,
    CAST(tt.name AS nvarchar(128)) AS table_name, c.is_nullable,
    CAST(CASE WHEN c.is_identity = 1 OR c.is_computed = 1 THEN 1 ELSE 0 END AS bit) AS is_generated,
    CAST(CASE WHEN c.default_object_id <> 0 THEN 1 ELSE 0 END AS bit) AS has_default, ${typeFacts('c')}
  FROM sys.table_types tt JOIN sys.columns c ON c.object_id = tt.type_table_object_id ${typeJoins('c')}
  ORDER BY tt.user_type_id, c.column_id`;

const DESCRIPTIONS = `SELECT major_id, minor_id, CAST(value AS nvarchar(4000)) AS text
  FROM sys.extended_properties WHERE name = 'MS_Description' AND (class = 2 OR (class = 1 AND minor_id = 0))`;

const RESULTS = `SELECT p.object_id, r.error_number, ${typeFacts('r')}
  FROM sys.procedures p CROSS APPLY sys.dm_exec_describe_first_result_set_for_object(p.object_id, 0) r ${typeJoins('r')}
  WHERE ${OWN} AND COALESCE(r.is_hidden, 0) = 0 ORDER BY p.object_id, r.column_ordinal`;

async function describeResults(connection: Connection): Promise<ResultColumnRow[] | undefined> {
  try {
    return await query(connection, RESULTS);
  } catch (error) {
    if (error instanceof CallFailure && error.reason === 'system') return undefined;
    throw error;
  }
}

export async function readCatalog(connection: Connection, progress: (step: string) => void): Promise<Catalog> {
  progress('Reading procedures');
  const listed = await query<Omit<ProcedureRow, 'definition'> & { is_own: boolean }>(connection, PROCEDURES, {
    reset: true,
  });
  const modules = await query<Pick<ProcedureRow, 'object_id' | 'definition'>>(connection, DEFINITIONS);
  const definitions = new Map(modules.map((row) => [row.object_id, row.definition]));
  const procedures = listed
    .filter((row) => row.is_own)
    .map((row) => ({ ...row, definition: definitions.get(row.object_id) ?? null }));
  progress(`Reading the parameters of ${procedures.length} procedures`);
  const parameters = await query<ParameterRow>(connection, PARAMETERS);
  const tableColumns = await query<TableColumnRow>(connection, TABLE_COLUMNS);
  const descriptions = await query<Catalog['descriptions'][number]>(connection, DESCRIPTIONS);
  progress(`Describing the results of ${procedures.length} procedures`);
  return { procedures, parameters, tableColumns, descriptions, results: await describeResults(connection) };
}
