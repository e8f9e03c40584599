import { isShown, withoutRawJson } from '../../registry/column-names.ts';
import { Undeliverable } from '../../registry/source.ts';
import { plainDecimal } from '../../registry/values/decimal.ts';
import { isObject, nestsDeeperThan, parseEmbedded, type Json } from '../../registry/values/json.ts';
import type { ResultRules } from './spelling.ts';

const MAX_RESULT_NESTING = 500;

export function numberAsString(value: Json): Json {
  return typeof value === 'number' ? plainDecimal(String(value))! : value;
}

export function parseJsonText(text: string, where: string): Json {
  try {
    return parseEmbedded(text);
  } catch {
    // The parser's own message would quote the text, which may hold hidden values.
    throw new Undeliverable(`${where} holds malformed JSON`);
  }
}

/** For what may hold a hidden value that cannot be found in it. */
export function unlessHiding(text: string, what: string, rules: ResultRules): string {
  if (rules.hidden.length > 0) throw new Undeliverable(`${what}, so hidden names cannot be removed from it`);
  return text;
}

function applyToMember(name: string, value: Json, rules: ResultRules): Json {
  if (typeof value === 'number' && rules.asString.includes(name)) return numberAsString(value);
  // FOR JSON quotes a _RawJSON column like any other text.
  if (typeof value === 'string' && rules.hidden.length > 0 && withoutRawJson(name) !== name) {
    return JSON.stringify(shapeEmbedded(parseJsonText(value, `the key ${name}`), rules, 'cell'));
  }
  return applyNames(value, rules, undefined);
}

function applyNames(value: Json, rules: ResultRules, only: string[] | undefined): Json {
  if (Array.isArray(value)) return value.map((item) => applyNames(item, rules, only));
  if (!isObject(value)) return value;
  const entries: [string, Json][] = [];
  for (const [key, child] of Object.entries(value)) {
    const name = key.toLowerCase();
    const base = withoutRawJson(name);
    const shown = isShown([base, name], { hidden: rules.hidden, only });
    rules.spellings?.addKey(base, shown);
    if (shown) entries.push([key, applyToMember(name, child, rules)]);
  }
  return Object.fromEntries(entries);
}

/** Drops hidden names at every depth. In a whole document, the outermost keys count as columns. */
export function shapeEmbedded(value: Json, rules: ResultRules, role: 'cell' | 'document'): Json {
  if (nestsDeeperThan(value, MAX_RESULT_NESTING))
    throw new Undeliverable(`its JSON nests more than ${MAX_RESULT_NESTING} levels deep`);
  const only = role === 'document' ? rules.only : undefined;
  return only || rules.hidden.length > 0 || rules.asString.length > 0 ? applyNames(value, rules, only) : value;
}
