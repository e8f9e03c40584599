import type { Engine } from '../shared/registry/lock.ts';

// What is in the database, and so what every answer must hold.

export const ORDER_ROWS = 20_000;
const ROWS_AN_INSERT = 500;

/** Ten columns: three integers, four texts, a decimal, a timestamp and a flag. */
export function order(id: number): Record<string, number | string | boolean> {
  return {
    id,
    customer_id: id % 97,
    quantity: id % 12,
    customer: `Customer ${id % 97} Ltd`,
    product: `Product number ${id}`,
    city: 'Gothenburg',
    status: 'shipped',
    total: (id * 1337) / 100,
    placed_at: new Date(1.7e12 + id * 9_876_543).toISOString().replace(/\.?0*Z$/, ''),
    paid: id % 2 === 1,
  };
}

export function times<T>(count: number, make: (index: number) => T): T[] {
  return Array.from({ length: count }, (_, index) => make(index));
}

export const WIDE = { rows: 100, copies: 20 };
export const ARTICLES = { rows: 20, text: 'Съешь ещё этих булок. 東京の天気は晴れです。 Ξεσκεπάζω 🙂 '.repeat(200) };
export const DOCUMENT = times(2000, order);

function inserts(): string[] {
  const values = (id: number): string =>
    `(${Object.values(order(id))
      .map((value) => (typeof value === 'number' ? value : `'${typeof value === 'boolean' ? Number(value) : value}'`))
      .join(', ')})`;
  return times(
    ORDER_ROWS / ROWS_AN_INSERT,
    (batch) =>
      `INSERT INTO orders VALUES ${times(ROWS_AN_INSERT, (index) => values(batch * ROWS_AN_INSERT + index)).join(', ')};`,
  );
}

export function script(engine: Engine): string {
  const [text, long, stamp, flag] =
    engine === 'sqlserver'
      ? ['nvarchar(60)', 'nvarchar(max)', 'datetime2(3)', 'bit']
      : ['text', 'text', 'timestamp(3)', 'boolean'];
  const types = ['int', 'int', 'int', text, text, text, text, 'decimal(12, 2)', stamp, flag];
  const columns = Object.keys(order(0)).map((name, index) => [name, types[index]!] as const);
  const wide = times(WIDE.copies, (copy) => columns.map(([name, type]) => [name, `${name}_${copy}`, type])).flat();
  const routine = (name: string, parameters: string[], returns: string, select: string): string =>
    engine === 'sqlserver'
      ? `GO\nCREATE PROCEDURE ${name} ${parameters.map((parameter) => `@${parameter}`).join(', ')} AS ${select}`
      : `CREATE FUNCTION ${name}(${parameters.join(', ')}) RETURNS ${returns} LANGUAGE sql AS $$ ${select.replaceAll('@', '')} $$;`;
  const national = engine === 'sqlserver' ? 'N' : '';
  const line = `(id int, product ${text}, total decimal(12, 2))`;
  const first = 'SELECT * FROM orders WHERE id < @count AND city = @town ORDER BY id';
  return [
    `CREATE TABLE orders (${columns.map((column) => column.join(' ')).join(', ')}, PRIMARY KEY (id));`,
    `CREATE TABLE texts (id int PRIMARY KEY, body ${long});`,
    `CREATE TYPE order_line AS ${engine === 'sqlserver' ? 'TABLE ' : ''}${line};`,
    ...inserts(),
    `INSERT INTO texts VALUES (-1, ${national}'${JSON.stringify(DOCUMENT)}');`,
    ...times(ARTICLES.rows, (id) => `INSERT INTO texts VALUES (${id}, ${national}'${ARTICLES.text}');`),
    routine('first_orders', ['count int', `town ${text}`], 'SETOF orders', first),
    routine('own_orders', ['count int', `town ${text}`, `claims ${long}`], 'SETOF orders', first),
    routine(
      'wide_orders',
      ['count int'],
      `TABLE (${wide.map(([, alias, type]) => `${alias} ${type}`).join(', ')})`,
      `SELECT ${wide.map(([name, alias]) => `${name} AS ${alias}`).join(', ')} FROM orders WHERE id < @count ORDER BY id`,
    ),
    routine('articles', ['count int'], 'SETOF texts', 'SELECT * FROM texts WHERE id >= 0 AND id < @count ORDER BY id'),
    routine(
      'order_file',
      ['count int'],
      'TABLE ("orders_RawJSON" text)',
      'SELECT body AS "orders_RawJSON" FROM texts WHERE id = -@count',
    ),
    routine(
      'count_lines',
      [engine === 'sqlserver' ? 'lines order_line READONLY' : 'lines order_line[]'],
      'TABLE (id int)',
      `SELECT CAST(COUNT(*) AS int) AS id FROM ${engine === 'sqlserver' ? '@lines' : 'unnest(lines)'}`,
    ),
  ].join('\n');
}
