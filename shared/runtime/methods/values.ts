import { Undeliverable } from '../../registry/source.ts';
import type { SqlValue, ValueType } from '../../registry/value-type.ts';
import { convert } from '../../registry/values/convert.ts';
import { exactNumber } from '../../registry/values/decimal.ts';
import { isObject, type Json } from '../../registry/values/json.ts';
import { Problems } from '../../registry/values/problems.ts';
import { childPath } from '../../registry/values/properties.ts';
import type { ResultRules } from '../results/spelling.ts';

/** A checked argument as the method declares it, and in its own spelling. */
export function toArgument(value: SqlValue | undefined, type: ValueType): unknown {
  if (value === null || value === undefined) return value;
  const members = value as Map<string, SqlValue>;
  switch (type.kind) {
    case 'array':
      return (value as SqlValue[]).map((item) => toArgument(item, type.items));
    case 'map':
      return Object.fromEntries([...members].map(([key, item]) => [key, toArgument(item, type.items)]));
    case 'record': {
      const given = type.fields.filter(({ name }) => members.has(name));
      return Object.fromEntries(given.map(({ name, member, type: of }) => [member, toArgument(members.get(name), of)]));
    }
    case 'integer':
    case 'float':
      return Number(value);
    case 'decimal':
      return BigInt(value as string);
    case 'datetime':
      return type.asWritten ? value : new Date(value as string);
    case 'enum':
      return type.literals?.[type.values.indexOf(value as string)] ?? value;
    default:
      return value;
  }
}

/** What `cardNumber`, `Card-Number` and `card_number` have in common. */
function lettersOf(name: string): string {
  return name
    .normalize('NFKD')
    .toLowerCase()
    .replace(/[^\p{L}\d]/gu, '');
}

/** A Record's keys keep their spelling, so a hidden name has to be known in any. */
function isHiddenKey(key: string, { hidden, spellings }: ResultRules): boolean {
  const matches = hidden.filter((name) => lettersOf(name) === lettersOf(key));
  for (const name of matches) spellings?.addName(name, false);
  return matches.length > 0;
}

function misfit(path: string, why: string): never {
  throw new Undeliverable(`${path || 'the value that it returned'} ${why}`);
}

/** An object has a text only where its class gives it one, as URL's does. Its JSON could hold anything. */
function plainOf(value: unknown): unknown {
  if (value instanceof Date) return value.toJSON() ?? Number.NaN;
  if (value instanceof Uint8Array) return Buffer.from(value).toString('base64');
  if (typeof value === 'bigint') return String(value);
  return isObject(value) && typeof value.toString === 'function' && value.toString !== Object.prototype.toString
    ? (value as unknown as URL).toString()
    : value;
}

function scalarResult(value: unknown, type: ValueType, path: string): Json {
  if (type.kind === 'float' && Number.isFinite(value)) return value as number;
  const problems = new Problems();
  const checked = convert(plainOf(value), type, '', problems);
  if (problems.count > 0) misfit(path, `does not fit its type, ${type.sql}`);
  if (type.kind === 'decimal') return exactNumber(checked as string);
  return (
    type.kind === 'datetime'
      ? type.asWritten
        ? checked
        : new Date(checked as string).toJSON()
      : toArgument(checked, type)
  ) as Json;
}

/** What the type declares of a returned value, and nothing else. A path names no key of a Record, which may be data. */
export function toResult(value: unknown, type: ValueType, rules: ResultRules, path = ''): Json {
  if (value === null || value === undefined)
    return type.nullable ? null : misfit(path, 'is missing, and its type does not allow that');
  if (type.kind === 'array')
    return Array.isArray(value)
      ? Array.from(value, (item) => toResult(item, type.items, rules, `${path}[]`))
      : misfit(path, 'is not an array');
  if (type.kind !== 'map' && type.kind !== 'record') return scalarResult(value, type, path);
  if (!isObject(value)) return misfit(path, 'is not an object');
  if (type.kind === 'map') {
    const entries = Object.entries(value).filter(([key, item]) => item !== undefined && !isHiddenKey(key, rules));
    return Object.fromEntries(
      entries.map(([key, item]) => [key, toResult(item, type.items, rules, childPath(path, '*'))]),
    );
  }
  const result: Record<string, Json> = {};
  for (const { name, member, type: of, required } of type.fields) {
    const item = value[member!];
    // Null would be a value that the method never gave.
    if (required && item === undefined) misfit(childPath(path, name), 'is missing');
    if (required || (item !== undefined && (item !== null || of.nullable)))
      result[name] = toResult(item, of, rules, childPath(path, name));
  }
  return result;
}
