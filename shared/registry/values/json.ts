import { exactNumber, plainDecimal, survivesDouble } from './decimal.ts';

export type Json = null | boolean | number | string | Json[] | { [key: string]: Json };

// The closing quote is optional so that a string which never ends is passed over once, not once for each quote in it.
const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"?|-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?(\s*:)?/gs;
const MAY_HOLD_LONG_NUMBER = /\d[\d.]{15}|\d[eE][+-]?\d{3}/;

/** Lets a long number pass through JSON.parse and JSON.stringify inside a string that no caller can forge. */
const MARK = `long-${crypto.randomUUID()}:`;
const MARKED = new RegExp(`"${MARK}([^"]*)"`, 'g');

/** A JSON number that a double cannot hold. */
export class LongNumber {
  readonly text: string;

  constructor(text: string) {
    this.text = text;
  }

  toJSON(): string {
    return MARK + this.text;
  }
}

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value) && !(value instanceof LongNumber);
}

function replaceNumbers(text: string, replace: (literal: string) => string): string {
  if (!MAY_HOLD_LONG_NUMBER.test(text)) return text;
  // A number before a colon is a syntax error, which quoting would hide.
  return text.replace(STRING_OR_NUMBER, (token, colon) => (colon || token[0] === '"' ? token : replace(token)));
}

/** Parses what a caller sent. A number that would be rounded becomes a `LongNumber`. */
export function parseExact(text: string): unknown {
  const marked = replaceNumbers(text, (literal) => (survivesDouble(literal) ? literal : `"${MARK}${literal}"`));
  if (marked.length === text.length) return JSON.parse(text);
  // A loop, since a reviver would overflow the stack on deep nesting before the limit on that is checked.
  const root = { value: JSON.parse(marked) as unknown };
  const pending: Record<string, unknown>[] = [root];
  for (const holder of pending) {
    for (const [key, value] of Object.entries(holder)) {
      if (typeof value === 'string' && value.startsWith(MARK)) holder[key] = new LongNumber(value.slice(MARK.length));
      else if (typeof value === 'object' && value) pending.push(value as Record<string, unknown>);
    }
  }
  return root.value;
}

export function stringifyExact(value: unknown): string {
  return JSON.stringify(value).replace(MARKED, '$1');
}

function underNumberRule(literal: string): string {
  const plain = plainDecimal(literal) ?? literal;
  // FOR JSON writes floats, and nothing else, with an exponent.
  const exact = /e/i.test(literal) ? survivesDouble(literal) : typeof exactNumber(plain) === 'number';
  return exact ? literal : `"${plain}"`;
}

/** Parses JSON from the database. A number that some reader would round becomes a string of its digits. */
export function parseEmbedded(text: string): Json {
  return JSON.parse(replaceNumbers(text, underNumberRule)) as Json;
}

/** Whether arrays and objects go deeper than `levels`. */
export function nestsDeeperThan(value: unknown, levels: number): boolean {
  if (!Array.isArray(value) && !isObject(value)) return false;
  if (levels === 0) return true;
  for (const child of Array.isArray(value) ? value : Object.values(value))
    if (typeof child === 'object' && nestsDeeperThan(child, levels - 1)) return true;
  return false;
}

/** Whether any array or object has more than `members`. The value's nesting must be known to be modest. */
export function holdsMoreThan(value: unknown, members: number): boolean {
  if (!Array.isArray(value) && !isObject(value)) return false;
  const children = Object.values(value);
  return children.length > members || children.some((child) => holdsMoreThan(child, members));
}
