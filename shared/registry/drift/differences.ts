import { nameColumns } from '../column-names.ts';
import type { Parameter, Procedure } from '../lock.ts';
import { isWrapped } from '../tool.ts';
import type { ValueType } from '../value-type.ts';

/** One way in which a procedure differs from the lock. `index` is a position in the lock's own lists. */
export type Difference = { text: string } & (
  | { kind: 'added' | 'removed' | 'unusable' | 'usable' | 'calledDifferently' | 'harmless' }
  | { kind: 'parameterAdded'; parameter: Parameter }
  | { kind: 'parameterRemoved'; index: number }
  | { kind: 'parameterChanged'; index: number; before: Parameter; parameter: Parameter }
  | { kind: 'columnAdded'; aliases: string[] }
  | { kind: 'columnRemoved'; aliases: string[] }
  | { kind: 'columnChanged'; aliases: string[]; before: ValueType; after: ValueType }
);

/** Descriptions aside. */
export function same(a: unknown, b: unknown): boolean {
  const plain = (key: string, value: unknown): unknown => (key === 'description' ? undefined : value);
  return JSON.stringify(a, plain) === JSON.stringify(b, plain);
}

function typeChange(before: ValueType, after: ValueType): string {
  return before.sql === after.sql
    ? `is still ${after.sql}, but that type has changed`
    : `was ${before.sql}, and is now ${after.sql}`;
}

export function defaultText({ default: fallback }: Parameter): string {
  if (!fallback) return 'no default';
  return fallback.value === undefined ? 'a default' : `the default ${JSON.stringify(fallback.value)}`;
}

function parameterKey({ name }: Parameter, index: number): string {
  return name || `number ${index + 1}`;
}

function* parameterDifferences(before: Parameter[], after: Parameter[]): Generator<Difference> {
  const current = new Map(after.map((parameter, index) => [parameterKey(parameter, index), parameter]));
  for (const [index, old] of before.entries()) {
    const key = parameterKey(old, index);
    const parameter = current.get(key);
    current.delete(key);
    if (!parameter) {
      yield { kind: 'parameterRemoved', index, text: `parameter ${key} is gone` };
      continue;
    }
    const changes = [
      !same(old.type, parameter.type) && typeChange(old.type, parameter.type),
      old.mode !== parameter.mode && `was ${old.mode ?? 'in'}, and is now ${parameter.mode ?? 'in'}`,
      !same(old.default, parameter.default) && `had ${defaultText(old)}, and now has ${defaultText(parameter)}`,
    ].filter(Boolean);
    if (changes.length > 0)
      yield {
        kind: 'parameterChanged',
        index,
        before: old,
        parameter,
        text: `parameter ${key} ${changes.join('; it ')}`,
      };
    if (old.description !== parameter.description)
      yield { kind: 'harmless', text: `parameter ${key} has another description` };
  }
  for (const [key, parameter] of current) {
    yield {
      kind: 'parameterAdded',
      parameter,
      text: `parameter ${key} ${parameter.type.sql} is new, with ${defaultText(parameter)}`,
    };
  }
}

function* columnDifferences(before: Procedure['columns'], after: Procedure['columns']): Generator<Difference> {
  // A shape that the server cannot tell is no drift.
  if (!after) return;
  if (!before) return yield { kind: 'harmless', text: 'the shape of its result is now known' };
  const keyed = (columns: typeof after): Map<string, { aliases: string[]; type: ValueType }> =>
    new Map(nameColumns(columns).map(({ key, aliases }, index) => [key, { aliases, type: columns[index]!.type }]));
  const [old, current] = [keyed(before), keyed(after)];
  for (const [key, { aliases, type }] of old) {
    const now = current.get(key)?.type;
    if (!now) yield { kind: 'columnRemoved', aliases, text: `column ${key} is gone` };
    else if (!same(type, now))
      yield {
        kind: 'columnChanged',
        aliases,
        before: type,
        after: now,
        text: `column ${key} ${typeChange(type, now)}`,
      };
  }
  for (const [key, { aliases, type }] of current) {
    if (!old.has(key)) yield { kind: 'columnAdded', aliases, text: `column ${key} ${type.sql} is new` };
  }
  if (isReordered([...old.keys()], [...current.keys()]))
    yield { kind: 'harmless', text: 'its columns are in another order' };
}

function isReordered(before: string[], after: string[]): boolean {
  return !same(
    before.filter((key) => after.includes(key)),
    after.filter((key) => before.includes(key)),
  );
}

/** A method's outermost properties count as its columns. */
export function columnsOf({ kind, columns, returns }: Procedure): Procedure['columns'] {
  if (kind !== 'method') return columns;
  if (!returns) return [];
  return returns.kind === 'record' && !isWrapped(returns) ? returns.fields : [{ name: 'result', type: returns }];
}

/** All that decides how a method is called, and what is taken from its result. */
function outlineOf({ file, contextAt, calls, parameters, returns }: Procedure): unknown {
  return [
    file,
    contextAt,
    calls,
    parameters.map(({ name, type, default: fallback }) => [name, type, Boolean(fallback)]),
    returns,
  ];
}

export function* differences(before: Procedure | undefined, after: Procedure | undefined): Generator<Difference> {
  if (!before) return yield { kind: 'added', text: 'is new' };
  if (!after) return yield { kind: 'removed', text: 'is gone, or this login cannot see it' };
  if (after.problem !== before.problem) {
    if (after.problem)
      yield { kind: before.problem ? 'harmless' : 'unusable', text: `cannot be a tool. ${after.problem}` };
    else yield { kind: 'usable', text: 'can now be a tool' };
  }
  if (before.problem || after.problem) return;
  if (before.kind !== after.kind)
    yield { kind: 'calledDifferently', text: `was a ${before.kind}, and is now a ${after.kind}` };
  if (before.kind === 'method' && !same(outlineOf(before), outlineOf(after)))
    yield {
      kind: 'calledDifferently',
      text: same(before.calls, after.calls)
        ? 'has another signature'
        : `now calls ${after.calls?.join(', ') ?? 'no procedure'}`,
    };
  if (before.cursors !== after.cursors)
    yield { kind: 'calledDifferently', text: `${after.cursors ? 'now returns' : 'no longer returns'} cursors` };
  if (!before.setsContext && after.setsContext)
    yield { kind: 'calledDifferently', text: 'may now set session context' };
  if (before.description !== after.description) yield { kind: 'harmless', text: 'has another description' };
  if (before.callerRights !== after.callerRights)
    yield { kind: 'harmless', text: 'needs other rights: see "procgate grants"' };
  if (before.dynamicSql !== after.dynamicSql)
    yield { kind: 'harmless', text: `${after.dynamicSql ? 'now runs' : 'no longer runs'} dynamic SQL` };
  if (before.commits !== after.commits)
    yield { kind: 'harmless', text: `${after.commits ? 'may now commit' : 'no longer commits'} by itself` };
  if (before.note !== after.note) yield { kind: 'harmless', text: after.note ?? 'can now be read in full' };
  yield* parameterDifferences(before.parameters, after.parameters);
  if (isReordered(before.parameters.map(parameterKey), after.parameters.map(parameterKey))) {
    const byPosition = before.parameters.some(({ name, mode }) => !name || mode === 'variadic');
    yield { kind: byPosition ? 'calledDifferently' : 'harmless', text: 'its parameters are in another order' };
  }
  yield* columnDifferences(columnsOf(before), columnsOf(after));
}
