import { parse as parseArray } from 'postgres-array';
import type { Field, ValueType } from '../../registry/value-type.ts';
import { EXACT_DIGITS, exactNumber, fromScaled, plainDecimal } from '../../registry/values/decimal.ts';
import { parseEmbedded, type Json } from '../../registry/values/json.ts';
import { decodeTemporal } from './decode-time.ts';
import { isMoney } from './types.ts';

/** Turns the text of a value that is not NULL into its JSON form. */
export type Decode = (text: string) => Json;

const RECORD_FIELD = /(?:"([^"\\]*(?:(?:""|\\.)[^"\\]*)*)"|([^,)]*))[,)]/gsy;

const asText: Decode = (text) => text;

/** NaN and Infinity have no digits, and stay text. */
const decodeDecimal: Decode = (text) => {
  if (text.length <= EXACT_DIGITS) return decodeFloat(text);
  const plain = plainDecimal(text);
  return plain === undefined ? text : exactNumber(plain);
};

const decodeFloat: Decode = (text) => {
  const number = Number(text);
  return Number.isFinite(number) ? number : text;
};

/** Money is written in the server's locale, with any symbol and separators, but always with all its decimals. */
function moneyDecoder(scale: number): Decode {
  return (text) => exactNumber(fromScaled(BigInt((/[-(]/.test(text) ? '-' : '') + text.replace(/\D/g, '')), scale));
}

function recordDecoder(fields: Field[]): Decode {
  const decoders = fields.map(({ type }) => decoderFor(type));
  return (text) => {
    const parts = [...text.slice(1).matchAll(RECORD_FIELD)].map(
      ([, quoted, bare]) => quoted?.replace(/["\\](.)/gs, '$1') ?? (bare || null),
    );
    return Object.fromEntries(
      fields.map(({ name }, index) => [name, parts[index] === null ? null : decoders[index]!(parts[index]!)]),
    );
  };
}

export function decoderFor(type: ValueType): Decode {
  switch (type.kind) {
    case 'boolean':
      return (text) => text === 't';
    case 'integer':
      return exactNumber;
    case 'decimal':
      return isMoney(type) ? moneyDecoder(type.scale!) : decodeDecimal;
    case 'float':
      return decodeFloat;
    case 'binary':
      return (text) => Buffer.from(text.slice(2), 'hex').toString('base64');
    case 'date':
    case 'time':
    case 'datetime':
      return decodeTemporal;
    case 'json':
      return parseEmbedded;
    case 'array': {
      const decodeItem = decoderFor(type.items);
      // An array that does not start at 1 has its bounds in front.
      return (text) => parseArray(text.slice(text.indexOf('{')), decodeItem);
    }
    case 'record':
      return recordDecoder(type.fields);
    default:
      return asText;
  }
}
