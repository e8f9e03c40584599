import { readSignatures } from '../dist/shared/project/providers/signatures.js';
import { officialClients } from './support/client.ts';
import { embedded } from './support/databases.ts';
import { eventually, scratchProjects, served } from './support/project.ts';

const scratch = scratchProjects();
const IMPORTS = `import { ProtocolError, ToolError } from 'procgate/provider';
import type { CallContext, Char, DataProvider, Decimal, Digits, Int1, Int2, Int4, Int8, IsoDate, IsoTime, Timestamp } from 'procgate/provider';\n`;

/** A type, its schema, a value that comes back unchanged, and one that is refused. */
const TYPES: [string, object, unknown, unknown][] = [
  ['Int1[][]', { type: 'array', items: { type: 'array', items: { maximum: 255 } } }, [[1], []], [[256]]],
  [
    'Child & { extraPart: 1 }',
    { required: ['child_name', 'parent_id', 'extra_part'] },
    { parent_id: 1, child_name: 'a', extra_part: 1 },
    { child_name: 'a', extra_part: 1 },
  ],
  [
    'Record<string, Parent>',
    { additionalProperties: { required: ['parent_id'] } },
    { KeptAsIs: { parent_id: 1 } },
    { a: null },
  ],
  [
    'Page<Code>',
    { properties: { items: { items: { maxLength: 2 }, description: 'This page.' } } },
    { items: ['ab'] },
    { items: ['abc'] },
  ],
  ['boolean', { type: 'boolean' }, false, 'maybe'],
  ['string', { type: 'string' }, 'Åsa "😀"', null],
  ['string | null', { type: 'string' }, null, {}],
  ['Timestamp', { type: 'string', format: 'date-time' }, '2024-02-29T13:45:00.1234567Z', '2024-02-29T13:45:00'],
  ['Date', { type: 'string', format: 'date-time' }, '2024-02-29T13:45:00.120Z', '2024-02-29T13:45:00.1234Z'],
  ['Readonly<Date>', { format: 'date-time' }, '2024-02-29T13:45:00.000Z', 'soon'],
  ['IsoDate', { type: 'string', format: 'date' }, '2024-02-29', '2023-02-29'],
  ['IsoTime', { type: 'string', format: 'time' }, '13:45:00', '25:00:00'],
  ['Int1', { type: 'integer', minimum: 0, maximum: 255 }, 255, -1],
  ['Int2', { type: 'integer', minimum: -32768, maximum: 32767 }, -32768, 32768],
  ['Int4', { type: 'integer' }, 2147483647, 1.5],
  ['Int8', { type: 'integer' }, 9007199254740991, '9007199254740993'],
  ['bigint', { type: 'integer' }, '123456789012345678901234567890', 0.5],
  ['number', { type: 'number' }, 1e-300, 'NaN'],
  ['Decimal', { type: 'number' }, 19.99, '0.12345678901234567890123'],
  ['Char<3>', { type: 'string', maxLength: 3 }, 'abc', 'abcd'],
  ['Digits<4>', { type: 'string', maxLength: 4, pattern: '^[0-9]*$' }, '0042', '4x'],
  ["'b' | 'a'", { type: 'string', enum: ['a', 'b'] }, 'b', 'c'],
  ['Size', { type: 'integer', enum: [2, 10] }, 10, 3],
  ['URL', { type: 'string' }, 'https://example.com/', []],
];

const PARTS = `import type { CallContext, Char, DataProvider, Int4 } from 'procgate/provider';
export interface Parent { parentId: Int4 }
export interface Child extends Parent { childName: string }
export type Code = Char<2>;
export interface Page<T> {
  /** This page. */
  items: T[];
}
export enum Size { Large = 10, Small = 2 }
export abstract class Base<T> implements DataProvider {
  /** Gives it back.
   * @param value Any will do. */
  inherited(value: T): T { return value; }
}`;

const KINDS = `${IMPORTS}import { Base, Size, type Child, type Code, type Page, type Parent } from './parts.ts';
interface Person { fullName: string; cardNumber: string; homeAddress: { zipCode: Int4; cardNumber?: string } }
interface Ours extends CallContext { claims: { role?: string } }
export class Kinds extends Base<Int1> {
  calls = 0;
  static make(): number { return 1; }
  protected guarded(): number { return this.#own(); }
  #own(): number { return 1; }
  ${TYPES.map(([type], index) => `echo${index}(value: ${type}): { value: ${type} } { return { value }; }`).join('\n')}
  defaults(first: Int1, context: CallContext, SECOND_ONE: Int1 = 7, third?: string) { return [first, SECOND_ONE, third, context.claims.sub].join(); }
  count(): Int4 { return ++this.calls; }
  natives(when: Date, big: bigint): string { return [when.getTime(), typeof big].join(); }
  person(zip: Int4): Person {
    const row = { fullName: 'Åsa', cardNumber: '4111', password: 'hunter2', homeAddress: { zipCode: zip, cardNumber: '4111', door: 'hunter2' } };
    return row;
  }
  lie(): { amounts: number[] } { return { amounts: [0 / 0] }; }
  fail(how: 'tool' | 'protocol' | 'crash'): void {
    throw new { tool: ToolError, protocol: ProtocolError, crash: Error }[how]('It says hunter2');
  }
  wait(context: CallContext): Promise<void> {
    return new Promise(() => context.signal.addEventListener('abort', () => console.error('was aborted')));
  }
  version(): string { return 'first'; }
  later(): void {}
  picked(context: Pick<CallContext, 'claims'>): string { return String(context.claims.role); }
  extended(context: Ours): string { return String(context.claims.role); }
  stray(): Int4 { void Promise.reject(new Error('webhook down')); return 5; }
  extras(): Record<string, string> { return { cardNumber: '4111', keptAsIs: 'a' }; }
}`;

const CONFIG = `version: 1
name: kinds
providers: [providers/kinds.ts]
tools:
${[...TYPES.map((_, index) => `echo${index}`), 'inherited', 'defaults', 'count', 'natives', 'lie', 'fail', 'version', 'picked', 'extended'].map((name) => `  ${name}: { method: Kinds.${name}, enabled: true }`).join('\n')}
  stray: { method: Kinds.stray, enabled: true, columns: { result: { type: string } } }
  extras: { method: Kinds.extras, enabled: true, columns: { card_number: { hidden: true } } }
  slip: { method: Kinds.extras, enabled: true, columns: { card_numbr: { hidden: true } } }
  wait: { method: Kinds.wait, enabled: true, limits: { timeoutSeconds: 1 } }
  guarded: { method: Kinds.echo13, enabled: true, scopes: [a], parameters: { value: { claim: customer } } }
  person:
    method: Kinds.person
    enabled: true
    columns: { card_number: { hidden: true }, home_address: { properties: { zip_code: { maximum: 999, description: Short. } } } }
`;

describe('a provider', () => {
  const t = served(embedded, undefined, {
    files: { 'procgate.yaml': CONFIG, 'providers/kinds.ts': KINDS, 'providers/parts.ts': PARTS, 'sql/001.sql': '' },
  });
  let client;
  beforeAll(async () => {
    client = await officialClients['1.x'](t.url);
    await client.listTools();
  });
  afterAll(() => client?.close());

  test.each(TYPES.map((row, index) => [...row, `echo${index}`]))(
    'takes and gives %s',
    async (_, schema, value, refused, name) => {
      const { inputSchema } = await t.tool(name);
      expect(inputSchema.properties.value).toMatchObject(schema);
      expect((await client.callTool({ name, arguments: { value } })).structuredContent).toEqual({ value });
      expect(await t.error(name, { value: refused })).toMatch(/did not run.*value/s);
    },
  );

  test('has only its public methods as tools, each disabled until it is enabled', async () => {
    const entries = JSON.parse(await t.project.ok('list', '--json'));
    expect(entries.filter(({ configured }) => !configured)).toMatchObject([{ tool: 'later', state: 'disabled' }]);
    expect(entries.find(({ tool }) => tool === `echo${TYPES.length - 1}`).note).toMatch(/Taken as a string.*URL/);
    expect(
      (await t.reply('{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"later"}}')).error,
    ).toBeDefined();
    await t.project.ok('enable', 'Kinds.later');
    expect(t.project.read('procgate.yaml')).toContain('method: Kinds.later');
    expect((await eventually(() => t.tool('later'))).outputSchema).toBeUndefined();
  });

  test('has the descriptions of its comments, through a generic base class', async () => {
    expect(await t.tool('inherited')).toMatchObject({
      description: 'Gives it back.',
      inputSchema: { properties: { value: { maximum: 255, description: 'Any will do.' } } },
    });
  });

  test('needs only what has no default, and hides its context', async () => {
    const { properties, required } = (await t.tool('defaults')).inputSchema;
    expect([Object.keys(properties), required, properties.second_one.default]).toEqual([
      ['first', 'second_one', 'third'],
      ['first'],
      7,
    ]);
    expect(await t.call('defaults', { first: 1, third: 'x' })).toEqual({ result: '1,7,x,' });
  });

  test('gets real dates and bigints, and a new instance for each call', async () => {
    expect(await t.call('natives', { when: '1970-01-01T01:00:01+01:00', big: 1 })).toEqual({ result: '1000,bigint' });
    expect([await t.call('count'), await t.call('count')]).toEqual([{ result: 1 }, { result: 1 }]);
  });

  test('gives only what its type declares and the config shows, and only if that fits', async () => {
    expect(await t.call('person', { zip: 123 })).toEqual({ full_name: 'Åsa', home_address: { zip_code: 123 } });
    expect(JSON.stringify(await t.tool('person'))).toMatch(/^(?!.*card).*"maximum":999,"description":"Short\."/);
    expect(await t.error('person', { zip: 1000 })).toMatch(/does not match the tool's output schema/);
    expect(await t.error('lie')).toMatch(/amounts\[\] does not fit its type, number/);
  });

  test('tells the agent only the errors that are meant for it', async () => {
    expect(await t.error('fail', { how: 'tool' })).toBe('It says hunter2');
    await expect(client.callTool({ name: 'fail', arguments: { how: 'protocol' } })).rejects.toThrow(/It says hunter2/);
    const [, reference] = /^The server failed\.[^2]* Reference: (\w+)$/.exec(await t.error('fail', { how: 'crash' }));
    await eventually(() =>
      t.logged().some((line) => line.reference === reference && line.message === 'It says hunter2'),
    );
  });

  test.each(['picked', 'extended'])('takes no claims from an agent, with a context that is %s', async (name) => {
    expect(await t.error(name, { context: { claims: { role: 'admin' } } })).toMatch(/takes no arguments/);
    expect(await t.call(name)).toEqual({ result: 'undefined' });
  });

  test('outlives a forgotten promise, and hides a name in a Record in any spelling', async () => {
    expect(await t.call('stray')).toEqual({ result: '5' });
    await eventually(() => t.logged().some(({ message }) => message === 'webhook down'));
    expect(await t.call('extras')).toEqual({ keptAsIs: 'a' });
  });

  test("does not deliver a Record's key that a misspelt name was meant to hide", async () => {
    const told = await t.error('slip');
    expect([/may be misspelt/.test(told), /card/i.test(told)]).toEqual([true, false]);
    await eventually(() => t.output().includes('hides card_numbr, and the result has cardnumber'));
  });

  test('is told of its deadline', async () => {
    expect(await t.error('wait')).toMatch(/did not finish in time/);
    await eventually(() => t.output().includes('was aborted'));
  });

  test('takes scopes and claims as a procedure does', async () => {
    expect(await t.tool('guarded')).toBeUndefined();
    expect(JSON.parse(await t.project.ok('call', 'guarded', '--claim', 'scope=a', '--claim', 'customer=17'))).toEqual({
      value: 17,
    });
  });

  test('is reloaded, but never run under a signature that it no longer has', async () => {
    t.project.write('providers/kinds.ts', KINDS.replace("'first'", "'second'"));
    await eventually(async () => (await t.call('version')).result === 'second');
    t.project.write('providers/kinds.ts', KINDS.replace('when: Date, big: bigint', 'big: bigint, when: Date'));
    await eventually(() => /Kinds\.natives has another signature.*Still serving/s.test(t.output()));
    expect(await t.project.run('check')).toMatchObject({ code: 1, stdout: expect.stringContaining('BREAKS natives') });
    await t.project.ok('scan');
    await eventually(async () => (await t.call('version')).result === 'first');
    expect(await t.call('natives', { when: '1970-01-01T00:00:01Z', big: 1 })).toEqual({ result: '1000,bigint' });
  });
});

test.each([
  ['a type error', "one(): number { return 'x'; }", /Type 'string' is not assignable/],
  ['a recursive type', 'one(tree: Tree): void {} } interface Tree { children: Tree[]', /Tree is recursive/],
  ['an overload', 'one(a: string): void; one(a: number): void; one(a: unknown): void {}', /one is overloaded/],
  [
    'two parameters of one name',
    'one(itemId: string, ITEM_ID: string): void {}',
    /itemId and ITEM_ID would both be item_id/,
  ],
  ['two properties of one name', 'one(a: { itemId: 1; item_id: 2 }): void {}', /would both be item_id/],
  ['two methods of one name', 'getOne(): void {} get_one(): void {}', /would both be get_one/],
  ['a rest parameter', 'one(...all: string[]): void {}', /rest or destructured/],
])('%s is reported with its file and line', (_, members, message) => {
  const project = scratch({
    files: { 'bad.ts': `${IMPORTS}export class Bad implements DataProvider {\n${members} }` },
  });
  const read = () => readSignatures(project.folder, ['bad.ts'], { engine: 'postgres', procedures: [] });
  expect(read).toThrow(new RegExp(`^bad\\.ts:4: .*${message.source}`));
});

test("a method's procedures are those of the code that it runs, overrides too", () => {
  const source = `${IMPORTS}abstract class Base implements DataProvider {
    run(context: CallContext) { return this.load(context); }
    async load(context: CallContext) { await context.call('s.base', {}); }
  }
  export class Own extends Base {
    static MAX = 1;
    override async load(context: CallContext) { await context.call('s.own', {}); }
    limit(): number { return Own.MAX; }
  }`;
  const procedures = ['base', 'own'].map((name) => ({ schema: 's', name, kind: 'procedure', parameters: [] }));
  const { methods } = readSignatures(scratch({ files: { 'own.ts': source } }).folder, ['own.ts'], {
    engine: 'postgres',
    procedures,
  });
  expect(Object.fromEntries(methods.map(({ name, calls }) => [name, calls]))).toEqual({
    run: ['s.own'],
    load: ['s.own'],
    limit: undefined,
  });
});
