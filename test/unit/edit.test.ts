import fc from 'fast-check';
import { stringify } from 'yaml';
import { ConfigFile } from '../../shared/project/config-file.ts';
import { settingsOf, withToolRenamed, withTools } from '../../tooling/project/edit/index.ts';
import { changesBetween, isSettings, merged, withChange } from '../../tooling/project/edit/settings.ts';

fc.configureGlobal({ seed: 20_270_102, numRuns: 300 });

const HEAD = 'version: 1\nname: n\n';

function edit(text, name, change) {
  const file = new ConfigFile(text);
  const changes = Object.entries(change).map(([path, value]) => ({ path: path.split('.'), value }));
  return withTools(file, new Map([[name, changes.reduce(withChange, settingsOf(file, name) ?? {})]])).text;
}

function expectEdit(before, name, change, after) {
  for (const newline of ['\n', '\r\n'])
    expect(edit((HEAD + before).replaceAll('\n', newline), name, change)).toBe(
      (HEAD + after).replaceAll('\n', newline),
    );
}

const NEW = '  b:\n    procedure: s.Top Ten\n    enabled: true\n';

test.each([
  ['', `tools:\n${NEW}`],
  ['tools: {}  # none yet\nlimits: {}', `tools:  # none yet\n${NEW}limits: {}`],
  ['tools:\n# later\n', `tools:\n${NEW}# later\n`],
  [
    'tools:\n  a:\n    procedure: s.a\n    description: |\n      Text.\n\n# end\n',
    `tools:\n  a:\n    procedure: s.a\n    description: |\n      Text.\n${NEW}\n# end\n`,
  ],
  ...['    # columns:\n\n    #   Pin: { hidden: true }\n', '# Before go-live:\n#    columns:\n#\n#      Pin: {}\n'].map(
    (own) => [
      `tools:\n  a:\n    procedure: s.a\n${own}  # z:\n  #   procedure: s.z\n`,
      `tools:\n  a:\n    procedure: s.a\n${own}${NEW}  # z:\n  #   procedure: s.z\n`,
    ],
  ),
  ['tools:\n  a: {procedure: s.a} # last', `tools:\n  a: {procedure: s.a} # last\n${NEW.trimEnd()}`],
  [
    'tools: { a: { procedure: s.a } }\n',
    'tools: { a: { procedure: s.a }, b: { procedure: s.Top Ten, enabled: true } }\n',
  ],
])('a tool is added to %j', (before, after) =>
  expectEdit(before, 'b', { enabled: true, procedure: 's.Top Ten' }, after),
);

const BLOCK = '\n    procedure: s.a\n';

test.each([
  [' { procedure: s.a }   # x\n', { enabled: true }, ' { procedure: s.a, enabled: true }   # x\n'],
  [
    '\n        procedure: s.a # x\n        effect: read\n',
    { enabled: true },
    '\n        procedure: s.a # x\n        enabled: true\n        effect: read\n',
  ],
  [
    '\n    enabled:   false # x\n    procedure: s.a',
    { enabled: true },
    '\n    enabled:   true # x\n    procedure: s.a',
  ],
  [
    `${BLOCK}    description: > # x\n      Old.\n    # y\n    effect: read\n`,
    { description: 'a: b\n#c' },
    `${BLOCK}    description: "a: b\\n#c" # x\n    # y\n    effect: read\n`,
  ],
  [
    `${BLOCK}    scopes: # x\n      - one # y\n      - two\n`,
    { scopes: ['one', 'three'] },
    `${BLOCK}    scopes: # x\n      - one # y\n      - three\n`,
  ],
  [
    `${BLOCK}    parameters:\n      Id: { minimum: 1, value: 007, maximum: 9 } # x\n`,
    {
      'parameters.Id.minimum': undefined,
      'parameters.Id.maximum': undefined,
      'parameters.To.enum': ['no', 'a, b', '1'],
    },
    `${BLOCK}    parameters:\n      Id: { value: 007 } # x\n      To:\n        enum: [no, "a, b", "1"]\n`,
  ],
  [
    `${BLOCK}    scopes:\n      - a # x\n      - b # y\n      - c # z\n`,
    { scopes: ['first', 'a', 'more', 'b', 'c'] },
    `${BLOCK}    scopes:\n      - first\n      - a # x\n      - more\n      - b # y\n      - c # z\n`,
  ],
  [
    `${BLOCK}    enabled:\n      # x\n      false\n`,
    { enabled: true },
    `${BLOCK}    enabled:\n      # x\n      true\n`,
  ],
  [' { procedure: s.a, # x, y\n      effect: read }\n', { effect: undefined }, ' { procedure: s.a # x, y\n       }\n'],
])('%j takes %j in place', (before, change, after) =>
  expectEdit(`tools:\n  a:${before}`, 'a', change, `tools:\n  a:${after}`),
);

test('a tool that takes its settings from another can be edited, and the one that lends them cannot', () => {
  const text = `${HEAD}tools:\n  a: &both { procedure: s.a, effect: read }\n  b:\n    <<: *both\n`;
  expect(edit(text, 'b', { effect: 'write' })).toBe(`${text}    effect: write\n`);
  expect(() => edit(text, 'a', { enabled: true })).toThrow(/by hand/);
});

test('a bad value is refused in the words of the config', () => {
  expect(() => edit(`${HEAD}tools:\n  a:${BLOCK}`, 'a', { effect: 'none' })).toThrow(
    /tools\.a\.effect: must be one of/,
  );
});

test('a renamed tool keeps its place, its comments and its tenants', () => {
  const text = (name) => `${HEAD}tenants:\n  t: { tools: [${name}, a*] }\ntools:\n  ${name}: # x${BLOCK}  z:${BLOCK}`;
  expect(withToolRenamed(new ConfigFile(text('a')), 'a', '1').text).toBe(text('"1"'));
});

const text = fc.oneof(
  fc.string({ unit: 'binary', maxLength: 12 }),
  fc.string({ unit: fc.constantFrom(...'a1 \n\t#:,-[]{}"\'&*!|>%@?<.~\\'.split('')), maxLength: 6 }),
);
const some = (model) => fc.record(model, { requiredKeys: [], noNullPrototype: true });
const keywords = some({
  description: text,
  minimum: fc.integer(),
  enum: fc.array(fc.oneof(text, fc.integer(), fc.boolean()), { minLength: 1, maxLength: 3 }),
  items: some({ description: text }),
});
const settings = some({
  enabled: fc.boolean(),
  description: text,
  scopes: fc.subarray(['a', 'b', 'c:d', 'e,f']),
  parameters: some({ Id: keywords, '@a b': keywords, 1: keywords, constructor: keywords }),
}).map((rest) => ({ procedure: 's.a', ...rest }));

test('any settings can become any others, in either style, and no other line changes', () => {
  const [top, bottom] = [`${HEAD}tools:\n  # first\n  a:\n`, '\n  # last\n  z: {procedure:   s.z}\n'];
  fc.assert(
    fc.property(settings, settings, fc.constantFrom('any', 'flow'), (before, after, collectionStyle) => {
      const written = stringify(before, {
        collectionStyle,
        defaultStringType: 'QUOTE_DOUBLE',
        doubleQuotedAsJSON: true,
      });
      const file = new ConfigFile(top + written.replace(/[^\n]+/g, '    $&') + bottom);
      const edited = withTools(file, new Map([['a', after]]));
      expect(settingsOf(edited, 'a')).toEqual(after);
      expect([edited.text.startsWith(top), edited.text.endsWith(bottom)]).toEqual([true, true]);
    }),
  );
});

test('a merge keeps every change made elsewhere, and all of mine but those that it names', () => {
  const at = (value, path) =>
    path.reduce((holder, key) => (Object.hasOwn(holder ?? {}, key) ? holder[key] : undefined), value);
  // To remove a map is to remove each value in it.
  const expanded = (base, { path, value }) =>
    value === undefined && isSettings(at(base, path))
      ? Object.keys(at(base, path)).flatMap((key) => expanded(base, { path: [...path, key] }))
      : [{ path, value }];
  const leaves = (base, edited) =>
    changesBetween(base, edited)
      .flatMap((change) => expanded(base, change))
      .filter(({ value }) => typeof value !== 'object');
  fc.assert(
    fc.property(settings, settings, settings, (base, mine, theirs) => {
      const { value, overruled } = merged(base, mine, theirs);
      const stands = ({ path }) => !overruled.some((lost) => lost.every((key, index) => key === path[index]));
      for (const change of [...leaves(base, theirs), ...leaves(base, mine).filter(stands)])
        expect(at(value, change.path)).toEqual(change.value);
    }),
  );
});

test('a map that was removed elsewhere takes along only the keys that it had', () => {
  const base = { columns: { name: { description: 'Old.' } } };
  const hiding = { columns: { ...base.columns, pin: { hidden: true } } };
  expect(merged(base, hiding, {})).toEqual({ value: { columns: { pin: { hidden: true } } }, overruled: [] });
  expect(merged(base, { columns: { name: { ...base.columns.name, type: 'string' } } }, {})).toEqual({
    value: {},
    overruled: [['columns', 'name']],
  });
});
