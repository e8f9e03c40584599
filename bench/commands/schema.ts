import type { Engine } from '../../shared/registry/lock.ts';

const SCHEMAS = ['Sales', 'Billing', 'Stock', 'People', 'Support', 'Shipping', 'Reports', 'Admin'];
const VERBS = ['Get', 'List', 'Search', 'Update', 'Archive'];
const NOUNS = ['Order', 'Invoice', 'Customer', 'Product', 'Ticket', 'Parcel', 'Payment'];
/** Each file is one transaction, and PostgreSQL's table of locks is finite. */
const PER_FILE = 250;

function procedure(engine: Engine, index: number): string {
  const [schema, verb, noun] = [SCHEMAS, VERBS, NOUNS].map((words) => words[index % words.length]!);
  const about = `${verb} the ${noun!.toLowerCase()} records of one customer, newest first.`;
  if (engine === 'sqlserver')
    return `-- ${about}
CREATE PROCEDURE ${schema}.${verb}${noun}${index}
  @CustomerId int, -- The customer's number.
  @Search nvarchar(${20 + (index % 80)}) = NULL, -- Part of a name.
  @Since date = NULL,
  @MinTotal decimal(12, 2) = 0
AS SELECT Id, Name, Total, Placed FROM dbo.Records WHERE CustomerId = @CustomerId AND Total >= @MinTotal
GO
`;
  const name = `${schema}.${verb}_${noun}_${index}`.toLowerCase();
  return `CREATE FUNCTION ${name}(customer_id int, search text = NULL, since date = NULL, min_total numeric = 0)
RETURNS TABLE (id int, name text, total numeric, placed date) LANGUAGE sql STABLE
AS 'SELECT r.id, r.name, r.total, r.placed FROM public.records r WHERE r.customerid = $1 AND r.total >= $4';
COMMENT ON FUNCTION ${name} IS '${about}';
`;
}

/** The files of `sql/` for a database with this many procedures, of four parameters and four columns each. */
export function migrations(engine: Engine, procedures: number): Record<string, string> {
  const setUp = [
    ...SCHEMAS.map((schema) => `CREATE SCHEMA ${schema}`),
    'CREATE TABLE Records (Id int, CustomerId int, Name varchar(40), Total decimal(12, 2), Placed date)',
    "INSERT INTO Records VALUES (1, 1, 'Tea', 19.99, '2024-02-29')",
  ];
  const files: Record<string, string> = { '000.sql': setUp.join(engine === 'sqlserver' ? '\nGO\n' : ';\n') };
  for (let index = 0; index < procedures; index++) {
    const name = `${String(1 + Math.floor(index / PER_FILE)).padStart(3, '0')}.sql`;
    files[name] = (files[name] ?? '') + procedure(engine, index);
  }
  return files;
}
