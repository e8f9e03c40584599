// The Designer's page imports this file too, so it uses nothing of Node's.

/** A tool's entry in procgate.yaml, as it is written. */
export type Settings = Record<string, unknown>;

/** With no value, the key is removed. */
export interface Change {
  path: string[];
  value?: unknown;
}

export function isSettings(value: unknown): value is Settings {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function valueAt(settings: unknown, path: readonly string[]): unknown {
  return path.reduce(
    (holder, key) => (isSettings(holder) && Object.hasOwn(holder, key) ? holder[key] : undefined),
    settings,
  );
}

export function withChange(settings: Settings, { path: [key, ...rest], value }: Change): Settings {
  const held = valueAt(settings, [key!]);
  if (rest.length > 0 && value === undefined && !isSettings(held)) return settings;
  const next = rest.length > 0 ? withChange(isSettings(held) ? held : {}, { path: rest, value }) : value;
  return next === undefined
    ? Object.fromEntries(Object.entries(settings).filter(([name]) => name !== key))
    : { ...settings, [key!]: next };
}

export function changesBetween(before: unknown, after: unknown, path: string[] = []): Change[] {
  if (!isSettings(before) || !isSettings(after))
    return JSON.stringify(before) === JSON.stringify(after) ? [] : [{ path, value: after }];
  return [...new Set([...Object.keys(before), ...Object.keys(after)])].flatMap((key) =>
    changesBetween(valueAt(before, [key]), valueAt(after, [key]), [...path, key]),
  );
}

/** Two edits of the same settings as one. Where both changed a value, theirs stands, and its path is given. */
export function merged(
  base: unknown,
  mine: unknown,
  theirs: unknown,
  path: string[] = [],
): { value: unknown; overruled: string[][] } {
  const same = (a: unknown, b: unknown): boolean => changesBetween(a, b).length === 0;
  if (same(base, theirs)) return { value: mine, overruled: [] };
  if (same(base, mine) || same(mine, theirs)) return { value: theirs, overruled: [] };
  // To remove `columns` is to remove the entries that it had, and not those that the other side has added.
  const [ours, others] = [mine, theirs].map((side) => side ?? (path.length === 1 && isSettings(base) ? {} : side));
  if (!isSettings(ours) || !isSettings(others)) return { value: theirs, overruled: [path] };
  const parts = [...new Set([...Object.keys(others), ...Object.keys(ours)])].map((key) => ({
    key,
    ...merged(valueAt(base, [key]), valueAt(mine, [key]), valueAt(theirs, [key]), [...path, key]),
  }));
  const entries = parts.filter(({ value }) => value !== undefined).map(({ key, value }) => [key, value]);
  const removed = entries.length === 0 && (mine === undefined || theirs === undefined);
  return {
    value: removed ? undefined : Object.fromEntries(entries),
    overruled: parts.flatMap(({ overruled }) => overruled),
  };
}
