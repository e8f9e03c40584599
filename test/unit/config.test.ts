import fc from 'fast-check';
import { ConfigFile } from '../../shared/project/config-file.ts';
import { propertyNames, toolNames } from '../../shared/registry/names.ts';
import { satisfies } from '../../shared/registry/values/validate.ts';

fc.configureGlobal({ seed: 20_270_102, numRuns: 300 });

const HEAD = 'version: 1\nname: n\n';
const INT = { sql: 'int', kind: 'integer', bits: 32 };
const TEXT = { sql: 'nvarchar(20)', kind: 'text', length: 20, encoding: 'utf-16' };
const BIGINT = { sql: 'bigint', kind: 'integer', bits: 64 };
const lock = {
  version: 1,
  engine: 'sqlserver',
  procedures: [
    {
      schema: 'dbo',
      name: 'Find',
      kind: 'procedure',
      parameters: [
        { name: 'Id', type: BIGINT },
        { name: 'Code', type: TEXT, default: { value: null } },
        { name: 'Count', type: INT, mode: 'inout' },
      ],
      columns: [{ name: 'Total', type: INT }],
    },
  ],
};

function compiled(settings, procedure = {}) {
  const file = new ConfigFile(
    `${HEAD}limits: { maxRows: 7 }\ntools:\n  t: { procedure: DBO.find, enabled: true, ${settings} }\n`,
  );
  return file.compile({ ...lock, procedures: [{ ...lock.procedures[0], ...procedure }] }).tools[0];
}

test.each([
  ['effect: safe', /effect: must be one of read, write, destructive/],
  ['limits: { maxRow: 5 }', /maxRow: unknown key\. Did you mean "maxRows"/],
  ['method: A.b', /either "procedure" or "method"/],
  ['parameters: { Id: { minimun: 1 } }', /Did you mean "minimum"/],
  ['parameters: { Code: { type: array, items: { maxLenght: 1 } } }', /items\.maxLenght: unknown key/],
  ['parameters: { Code: { pattern: "(" } }', /not a valid regular expression/],
  ['parameters: { Code: { $ref: "#/nowhere" } }', /points at nothing/],
  ['parameters: { Code: { minimum: 1 } }', /minimum: would never apply to nvarchar/],
  ['parameters: { Code: { type: array, maxLength: 5 } }', /maxLength: would never apply to a JSON array/],
  ['parameters: { Code: { type: array, items: { type: integer, pattern: a } } }', /items\.pattern: would never apply/],
  ['parameters: { Code: { type: object, minItems: 1 } }', /minItems: would never apply/],
  ['parameters: { Code: { minProperties: 1 } }', /minProperties: would never apply/],
  ['input: json, inputSchema: { properties: { a: { type: string, minimum: 1 } } }', /a\.minimum: would never apply/],
  ['parameters: { Id: { type: array } }', /cannot be sent as bigint/],
  ['parameters: { Id: { enum: [1, two] } }', /"two": must be an integer/],
  ['parameters: { Id: { default: 1 } }', /would not be used/],
  ['parameters: { Id: { value: 1.5 } }', /value: 1.5: must be an integer/],
  ['parameters: { Id: { value: 1, claim: sub } }', /not both/],
  ['parameters: { Id: {}, "@ID": {} }', /same parameter as "Id"/],
  ['columns: { Totl: { hidden: true } }', /no such column\. Did you mean "Total"/],
  ['parameters: { Id: { maximum: 9007199254740993 } }', /more digits than a number can hold/],
  ['audit: [Cod]', /has no argument Cod\. Did you mean "Code"/],
  ['scopes: ["a b"]', /a scope has no spaces/],
  ['input: none', /leaves Id without a value/],
  ['input: json', /exactly one text or JSON parameter/],
  ['inputSchema: { type: object }', /needs "input: json"/],
])('%s is an error, with its line', (settings, message) => {
  expect(() => compiled(settings)).toThrow(message);
  expect(() => compiled(settings)).toThrow(/^procgate\.yaml:5: tools\.t/);
});

test('limits come from the tool, then the project, then the defaults', () => {
  expect(compiled('limits: { maxBytes: 9 }').limits).toEqual({
    timeoutSeconds: 20,
    maxRows: 7,
    maxBytes: 9,
    callsPerMinute: 600,
  });
});

test('a fixed value keeps the spelling that YAML would lose', () => {
  const { bindings } = compiled('parameters: { Id: { value: 9007199254740993 }, Code: { value: 007 } }');
  expect(bindings.map(({ value }) => value)).toEqual(['9007199254740993', '007', undefined]);
});

test('a number with a trailing zero is still a number, wherever it is no text', () => {
  const { definition, bindings } = compiled(
    'parameters: { Id: { enum: [1.0, 2] }, Code: { type: object, value: { a: 1.50 } } }, columns: { Total: { enum: [1.0] } }',
  );
  expect([definition.inputSchema.properties.Id.enum, bindings[1].value]).toEqual([[1, 2], { a: 1.5 }]);
  expect(definition.outputSchema.properties.rows.items.properties.Total.enum).toEqual([1, null]);
});

test('null is allowed past a bound only where the default is NULL', () => {
  const { bindings } = compiled('parameters: { Id: { minimum: 1 }, Code: { enum: [a] } }');
  expect(bindings.map(({ nullable }) => nullable)).toEqual([false, true, true]);
});

test('a known shape is published, with what the config adds and less what it hides', () => {
  const { properties } = compiled('columns: { total: { description: All., enum: [1] }, count: { hidden: true } }')
    .definition.outputSchema;
  expect(properties.rows.items.properties).toEqual({
    Total: { type: ['integer', 'null'], description: 'All.', enum: [1, null] },
  });
  expect(properties.output.properties).toEqual({});
});

test.each([
  ['{ enum: [1] }', 1, 2],
  ['{ const: 1 }', 1, 2],
  ['{ type: integer }', '9007199254740993', 1.5],
])('a field or an item narrowed to %s can still be NULL', (narrowed, good, bad) => {
  const columns = [
    { name: 'Row', type: { sql: 'r', kind: 'record', fields: [{ name: 'n', type: BIGINT }] } },
    { name: 'List', type: { sql: 'l', kind: 'array', items: BIGINT } },
  ];
  const settings = `columns: { Row: { properties: { n: ${narrowed} } }, List: { items: ${narrowed} } }`;
  const { outputSchema } = compiled(settings, { columns }).definition;
  const fits = (n) => [{ Row: { n } }, { List: [n] }].map((row) => satisfies({ rows: [row] }, outputSchema));
  expect([null, good, bad].flatMap(fits)).toEqual([true, true, true, true, false, false]);
});

test('the registry is plain JSON', () => {
  const tool = compiled('parameters: { Id: { value: 1 } }, otherColumns: hidden');
  expect(JSON.parse(JSON.stringify(tool))).toEqual(tool);
});

describe('names', () => {
  const named = (...names) => names.map((name) => ({ schema: name.split('.')[0], name: name.split('.')[1] }));

  test('a tool is named after its procedure, with the schema where two would collide', () => {
    const all = named(
      'dbo.CustOrderHist',
      'dbo.Ten Most Expensive',
      'dbo.usp_GetXMLFor2ndTry',
      'Sales.Get',
      'HR.get',
      'dbo.ПолучитьЗаказ',
      'dbo.Taken',
    );
    expect(toolNames(all, all, ['taken'])).toEqual([
      'cust_order_hist',
      'ten_most_expensive',
      'usp_get_xml_for2nd_try',
      'sales_get',
      'hr_get',
      'poluchit_zakaz',
      'dbo_taken',
    ]);
  });

  test("a mended name never takes another's own", () => {
    expect(propertyNames([{ name: 'a#' }, { name: 'a_' }, { name: 'a$' }])).toEqual(['a__2', 'a_', 'a__3']);
  });

  test('any names become valid and distinct', () => {
    const name = fc.oneof(
      fc.string({ unit: 'binary', maxLength: 128 }),
      fc.constantFrom('a', 'A', 'a_2', 'a#', 'a$', '', 'x'.repeat(128)),
    );
    fc.assert(
      fc.property(fc.array(name, { maxLength: 12 }), (names) => {
        const all = names.map((text) => ({ schema: 's', name: text }));
        for (const made of [toolNames(all, all, []), propertyNames(all)]) {
          expect(made.filter((text) => !/^[\w-]{1,64}$/.test(text))).toEqual([]);
          expect(new Set(made.map((text) => text.toLowerCase())).size).toBe(names.length);
        }
      }),
    );
  });
});
