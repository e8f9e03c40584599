import fc from 'fast-check';
import { createHandler } from '../../functions/mcp/handler.ts';
import { compile } from '../../shared/registry/compile/index.ts';
import { parseConfig } from '../../shared/registry/config.ts';
import { OVERSIZED } from '../../shared/registry/value-type.ts';
import { callBody } from '../support/client.ts';

fc.configureGlobal({ seed: 20_270_102, numRuns: 200 });

const FOR_JSON = 'JSON_F52E2B61-18A1-11d1-B105-00805F49916B';

function registryOf(settings, columns) {
  const config = parseConfig({ version: 1, name: 'n', tools: { t: { procedure: 's.p', enabled: true, ...settings } } });
  return compile(config, {
    engine: 'sqlserver',
    procedures: [{ schema: 's', name: 'p', kind: 'procedure', parameters: [], columns }],
  });
}

/** The reply to a call whose procedure gives these result sets, each a list of names and then rows. */
async function respond(settings, sets, { output = {}, columns } = {}) {
  const registry = registryOf(settings, columns);
  const call = (_call, sink) => {
    for (const [names, ...rows] of sets) {
      sink.startSet(names.map((name) => ({ name })));
      for (const row of rows) if (sink.wantsRows) sink.row(row);
    }
    for (const [name, cell] of Object.entries(output)) sink.output({ name }, cell);
  };
  const event = {
    rawPath: '/mcp',
    headers: { 'content-type': 'application/json' },
    body: callBody('t'),
    requestContext: { http: { method: 'POST' } },
  };
  return createHandler(registry, { source: { call }, log() {} })(event);
}

const textOf = async (...args) => JSON.parse((await respond(...args)).body).result.content[0].text;
const resultOf = async (...args) => JSON.parse(await textOf(...args));

test('a cut result is a prefix of the whole, fits its limits, and says so', async () => {
  const set = fc.array(fc.string({ unit: 'binary' }), { maxLength: 12 });
  await fc.assert(
    fc.asyncProperty(
      fc.array(set, { minLength: 1, maxLength: 4 }),
      fc.integer({ min: 1, max: 30 }),
      fc.integer({ min: 260, max: 900 }),
      async (sets, maxRows, maxBytes) => {
        const text = await textOf(
          { limits: { maxRows, maxBytes } },
          sets.map((values) => [['v'], ...values.map((value) => [value])]),
          { output: { o: 1 } },
        );
        const { rows, moreResults = [], truncated, output } = JSON.parse(text);
        const kept = [rows, ...moreResults].map((part) => part.map(({ v }) => v));
        expect(Buffer.byteLength(text)).toBeLessThanOrEqual(maxBytes);
        expect(kept.flat().length).toBeLessThanOrEqual(maxRows);
        expect([kept.flat(), output]).toEqual([sets.flat().slice(0, kept.flat().length), { o: 1 }]);
        expect(truncated === undefined).toBe(JSON.stringify(kept) === JSON.stringify(sets));
      },
    ),
  );
});

test('a hidden name never leaves, in any mode, place or letter case', async () => {
  const spelling = fc.mixedCase(fc.constant('secret'));
  const { nested } = fc.letrec((tie) => ({
    nested: fc.oneof(
      { depthSize: 'small' },
      spelling.map((key) => ({ [key]: 'LEAK' })),
      fc.array(tie('nested'), { minLength: 1, maxLength: 2 }),
      tie('nested').map((inner) => ({ inner })),
    ),
  }));
  await fc.assert(
    fc.asyncProperty(
      spelling,
      nested,
      fc.constantFrom('rows', 'json', 'text'),
      fc.nat(2),
      async (name, value, output, first) => {
        const json = JSON.stringify(value);
        const sets = [
          [
            ['doc_RawJSON', name, name, `${name}_RawJSON`],
            [json, 'LEAK', 'LEAK', '"LEAK"'],
          ],
          [[FOR_JSON], [json.slice(0, 5)], [json.slice(5)]],
          [[name], ['"LEAK"']],
        ];
        const { body } = await respond(
          { output, columns: { Secret: { hidden: true } } },
          [...sets.slice(first), ...sets],
          { output: { [name]: 'LEAK', out_RawJSON: json } },
        );
        expect(body).not.toMatch(/LEAK|isError/);
      },
    ),
  );
});

test("with otherColumns: hidden, a document's outermost keys are its columns", async () => {
  const settings = { output: 'json', otherColumns: 'hidden', columns: { id: {}, lines: {} } };
  expect(await resultOf(settings, [[[''], ['[{"Id":1,"cost":2,"lines":[{"n":3}]}]']]])).toEqual({
    result: [{ Id: 1, lines: [{ n: 3 }] }],
  });
});

test('listing a name does not let its repeat out', async () => {
  expect(
    await resultOf({ otherColumns: 'hidden', columns: { name: {} } }, [
      [
        ['Name', 'Name'],
        ['a', 'b'],
      ],
    ]),
  ).toEqual({ rows: [{ Name: 'a' }] });
});

test('a hidden name does not leave in quoted JSON or in FOR XML', async () => {
  const columns = { pin: { hidden: true } };
  expect(await resultOf({ columns }, [[[FOR_JSON], ['{"a_RawJSON":"{\\"pin\\":1,\\"b\\":2}"}']]])).toEqual({
    a_RawJSON: '{"b":2}',
  });
  expect(await textOf({ columns }, [[[FOR_JSON.replace('JSON', 'XML')], ['<row pin="1"/>']]])).toMatch(
    /FOR XML, so hidden names cannot be removed/,
  );
});

test("a procedure's own message that only resembles the server's is passed on", async () => {
  const message = 'Import failed: column "price" does not exist in your file';
  expect(await textOf({}, [[['ErrorMessage'], [message]]])).toBe(message);
});

test('JSON output of no rows is null, and of a scalar is wrapped', async () => {
  expect(await resultOf({ output: 'json' }, [])).toEqual({ result: null });
  expect(await resultOf({ output: 'json' }, [[['ErrorMessage']], [['n'], [5]]])).toEqual({ result: 5 });
});

test('FOR JSON loses neither later result sets nor OUTPUT parameters', async () => {
  const sets = [
    [[FOR_JSON], ['{"a":1}']],
    [[FOR_JSON], ['[{"b":'], ['2}]']],
  ];
  expect(await resultOf({}, sets, { output: { o: 3 } })).toEqual({ a: 1, moreResults: [[{ b: 2 }]], output: { o: 3 } });
});

test('an ErrorMessage past the row limit is still an error', async () => {
  expect(
    await textOf({ limits: { maxRows: 1 } }, [
      [['n'], [1], [2]],
      [['ErrorMessage'], [null], ['Too late']],
    ]),
  ).toBe('Too late');
});

test('a system message passed on in ErrorMessage is told by kind', async () => {
  const message =
    'The INSERT statement conflicted with the FOREIGN KEY constraint "FK_Payroll". The conflict occurred in database "HR".';
  expect(await textOf({}, [[['ErrorMessage'], [message]]])).toMatch(
    /^The database reported a foreign key conflict[^"]*$/,
  );
});

test('a value too long to keep cuts the rows there, unless it is hidden', async () => {
  const sets = [
    [
      ['id', 'blob'],
      [1, 'a'],
      [2, OVERSIZED],
    ],
  ];
  expect(await resultOf({}, sets)).toEqual({
    rows: [{ id: 1, blob: 'a' }],
    truncated: expect.stringContaining('maxBytes'),
  });
  expect(await resultOf({ columns: { blob: { hidden: true } } }, sets)).toEqual({ rows: [{ id: 1 }, { id: 2 }] });
});

test.each([
  ['integer', [[1], [1.5]]],
  ['integer', [[null], ['a']]],
  ['date', [['2024-01-01T00:00:00']]],
])('a column published as %s cannot deliver %j', async (kind, rows) => {
  const columns = [{ name: 'v', type: { sql: kind, kind, bits: 32 } }];
  expect(await textOf({}, [[['v'], ...rows]], { columns })).toMatch(/procedure ran.*does not match/);
});

test.each([
  ['rows', '"'],
  ['rows', '東'],
  ['text', '\u0001'],
  ['text', '\\'],
])("%s full of %j stay within Lambda's 6 MB", async (output, character) => {
  const rows = Array.from({ length: 4000 }, () => [character.repeat(1000)]);
  const response = await respond({ output, limits: { maxRows: 1e6, maxBytes: 1e9 } }, [[['v'], ...rows]]);
  expect(Buffer.byteLength(JSON.stringify(response))).toBeLessThan(6 * 1024 * 1024);
  expect(response.body.slice(-400)).toContain('the 6 MB that a reply can hold');
});

test('a row is written as JSON.stringify writes it, however wide and whatever it holds', async () => {
  const plain = fc.string({ maxLength: 250, size: 'max' });
  const cell = fc.oneof(plain, fc.string({ unit: 'binary' }), fc.jsonValue({ maxDepth: 1 }));
  await fc.assert(
    fc.asyncProperty(
      fc.array(fc.tuple(fc.string({ unit: 'grapheme', maxLength: 3 }), cell), { minLength: 1, maxLength: 20 }),
      fc.nat(120),
      async (columns, filler) => {
        const all = [...Array.from({ length: filler }, () => ['', 'x'.repeat(199)]), ...columns];
        const entries = all.map(([name, value], index) => [`c${index}:${name}`, value]);
        expect(await textOf({}, [[entries.map(([name]) => name), entries.map(([, value]) => value)]])).toBe(
          JSON.stringify({ rows: [Object.fromEntries(entries)] }),
        );
      },
    ),
  );
});

test.each([
  [{ SNN: { hidden: true } }, ['SSN'], false],
  [{ Slaary: { hidden: true } }, ['Id', 'Salary'], false],
  [{ Cost: { hidden: true } }, ['Costs_RawJSON'], false],
  [{ date_of_birth: { hidden: true } }, ['DateOfBirth'], false],
  [{ Cost: { hidden: true } }, ['Cost', 'Post'], true],
  [{ Cost: { hidden: true }, Post: {} }, ['Post'], true],
  [{ Phone2: { hidden: true } }, ['Phone1'], true],
])('with no known shape and %j, a result of %j is delivered: %s', async (columns, names, delivered) => {
  const text = await textOf({ columns }, [[names, names.map(() => '7777')]]);
  expect([text.includes('"rows"'), /may be misspelt/.test(text)]).toEqual([delivered, !delivered]);
});

describe('beside JSON', () => {
  const column = (name, kind = 'text', more) => ({ name, type: { sql: kind, kind, ...more } });
  const misspelt = { CardNumbr: { hidden: true } };

  test.each([
    ['a column', [column('CardNumber'), column('Extra_RawJSON')]],
    ["a composite's field", [column('Card', 'record', { fields: [column('CardNumber')] })]],
  ])('a hidden name that is a slip from %s is an error in the config', async (_, columns) => {
    await expect(respond({ columns: misspelt }, [], { columns })).rejects.toThrow(/did you mean "cardnumber"/);
    expect(await resultOf({ columns: { ...misspelt, CardNumber: {} } }, [], { columns })).toEqual({ rows: [] });
  });

  test.each([
    ['rows', 'Doc_RawJSON', undefined],
    ['rows', 'Doc_RawJSON', [column('Doc_RawJSON')]],
    ['rows', FOR_JSON, undefined],
    ['text', 'Doc_RawJSON', undefined],
    ['json', 'Doc', [column('Doc')]],
  ])('a key that it was meant to hide does not leave in %s from %s', async (output, name, columns) => {
    const reply = (json) => textOf({ output, columns: misspelt }, [[[name], [json]]], { columns });
    expect(await reply('{"a":[{"CardNumber":7777}]}')).toMatch(/^[^7]*may be misspelt/);
    expect(await reply('{"a":[{"CardNumber":7777}],"CardNumbr":1}')).toContain('7777');
    expect(await reply('{"a":[{"Card":7777}]}')).toContain('7777');
  });

  test('a short key is no slip, since the data may hold any', async () => {
    const columns = { pin: { hidden: true }, token: { hidden: true } };
    expect(await resultOf({ columns, output: 'json' }, [[['doc'], ['{"min":1,"taken":2}']]])).toEqual({
      min: 1,
      taken: 2,
    });
  });

  test('a hidden field is neither required nor described', async () => {
    const inner = { type: 'object', required: ['ssn', 'n'], properties: { ssn: { enum: ['s3'] }, n: { minimum: 1 } } };
    const conditions = {
      oneOf: [{ required: ['ssn'] }, { required: ['n'] }],
      dependentRequired: { n: ['ssn'] },
      examples: [{ ssn: 's3' }],
    };
    const settings = { columns: { Meta: { allOf: [inner], ...inner, ...conditions }, SSN: { hidden: true } } };
    const columns = [column('Meta_RawJSON')];
    expect(JSON.stringify(registryOf(settings, columns).tools[0].definition)).not.toMatch(/ssn|s3/);
    const reply = (json) => textOf(settings, [[['Meta_RawJSON'], [json]]], { columns });
    expect(await reply('{"ssn":"s3","n":1}')).toBe('{"rows":[{"Meta":{"n":1}}]}');
    expect(await reply('{"ssn":"s3"}')).toMatch(/does not match/);
  });
});

test('a column named __proto__ can be hidden, though not under that spelling', async () => {
  const sets = [
    [
      ['__proto__', 'a'],
      [1, 2],
    ],
  ];
  await expect(respond({ columns: { ['__proto__']: { hidden: true } } }, sets)).rejects.toThrow(/write __PROTO__/);
  expect(await textOf({ columns: { __PROTO__: { hidden: true } } }, sets)).toBe('{"rows":[{"a":2}]}');
});
