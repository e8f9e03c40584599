import fc from 'fast-check';
import { convert } from '../../shared/registry/values/convert.ts';
import { Problems } from '../../shared/registry/values/problems.ts';
import { toArgument, toResult } from '../../shared/runtime/methods/values.ts';

const typed = (type, values) => values.map((value) => ({ type: { sql: type.kind, nullable: false, ...type }, value }));

/** A provider's type, with a value of it as an agent sends it. */
const { sample } = fc.letrec((tie) => ({
  sample: fc.oneof(
    { maxDepth: 4 },
    typed({ kind: 'text' }, fc.string()),
    typed({ kind: 'boolean', nullable: true }, fc.option(fc.boolean())),
    typed({ kind: 'integer', bits: 54 }, fc.maxSafeInteger()),
    typed({ kind: 'float', bits: 64 }, fc.double({ min: 1e-20, max: 1e20, noNaN: true })),
    typed({ kind: 'decimal', precision: 38, scale: 0 }, fc.bigInt(10n ** 20n, 10n ** 37n).map(String)),
    typed(
      { kind: 'datetime', scale: 3, zoned: true },
      fc.nat().map((tick) => new Date(tick * 997).toJSON()),
    ),
    tie('sample').chain(({ type, value }) => typed({ kind: 'array', items: type }, fc.constant([value, value]))),
    tie('sample').chain(({ type, value }) =>
      typed(
        { kind: 'map', items: type },
        fc.constantFrom('Any Key', '__proto__', 'toString').map((key) => ({ [key]: value })),
      ),
    ),
    tie('sample').chain(({ type, value }) =>
      typed(
        { kind: 'record', fields: [{ name: 'own_part', member: 'ownPart', type, required: true }] },
        fc.constant({ own_part: value }),
      ),
    ),
  ),
}));

function addSecrets(value) {
  if (typeof value !== 'object' || value === null) return;
  Object.values(value).forEach(addSecrets);
  if ('ownPart' in value || Array.isArray(value)) Object.assign(value, { secret: 'hunter2', toJSON: () => 'hunter2' });
}

test('an argument that a method returns comes back the same, whatever else it has been given to hold', () => {
  const property = fc.property(sample, ({ type, value }) => {
    const problems = new Problems();
    const argument = toArgument(convert(value, type, '', problems), type);
    addSecrets(argument);
    expect([problems.count, JSON.stringify(toResult(argument, type, { hidden: [] }))]).toEqual([
      0,
      JSON.stringify(value),
    ]);
  });
  fc.assert(property, { seed: 20_270_102, numRuns: 500 });
});

test('a property that the method left out is not made null', () => {
  const fields = [
    { name: 'ssn', member: 'ssn', required: true, type: { sql: 'string', kind: 'text', nullable: true } },
  ];
  expect(toResult({ ssn: null }, { kind: 'record', fields }, { hidden: [] })).toEqual({ ssn: null });
  expect(() => toResult({ taxId: '1' }, { kind: 'record', fields }, { hidden: [] })).toThrow('ssn is missing');
});
