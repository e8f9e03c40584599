import type { DecimalType, FloatType, IntegerType } from '../value-type.ts';
import { fromScaled, plainDecimal, scaleOf, significantDigits, toScaled } from './decimal.ts';
import { LongNumber } from './json.ts';
import { Refusal } from './refusal.ts';

const MAX_NUMBER_LENGTH = 1000;
const MAX_TO_PRECISION = 100;

/** The plain digits of a number, or of a string that holds one. */
export function digitsOf(value: unknown): string | undefined {
  // Only a very large or small number is written with an exponent, and the rest are plain already.
  if (typeof value === 'number' && Math.abs(value) >= 1e-6 && Math.abs(value) < 1e21) return String(value);
  const text = value instanceof LongNumber ? value.text : typeof value === 'number' ? String(value) : value;
  return typeof text === 'string' && text.length <= MAX_NUMBER_LENGTH ? plainDecimal(text.trim()) : undefined;
}

function scaleOfType(type: IntegerType | DecimalType): number {
  return type.kind === 'decimal' ? (type.scale ?? 0) : 0;
}

/** The least and greatest values, in units of the type's last digit. */
function scaledRange(type: IntegerType | DecimalType): [bigint, bigint] | undefined {
  if (type.bits === 8) return [0n, 255n];
  if (type.bits) return [-(1n << BigInt(type.bits - 1)), (1n << BigInt(type.bits - 1)) - 1n];
  if (type.precision === undefined) return undefined;
  const greatest = 10n ** BigInt(type.precision) - 1n;
  return [-greatest, greatest];
}

export function rangeOf(type: IntegerType | DecimalType): string[] | undefined {
  const scale = scaleOfType(type);
  return scaledRange(type)?.map((end) => (scale < 0 ? `${end}${'0'.repeat(-scale)}` : fromScaled(end, scale)));
}

/** A table parameter checks thousands of values against one type. */
const ranges = new WeakMap<IntegerType | DecimalType, ReturnType<typeof scaledRange>>();

function fits(plain: string, type: IntegerType | DecimalType): boolean {
  if (!ranges.has(type)) ranges.set(type, scaledRange(type));
  const range = ranges.get(type);
  if (!range) return true;
  const scale = scaleOfType(type);
  const [digits, places] = scale < 0 ? [plainDecimal(`${plain}e${scale}`)!, 0] : [plain, scale];
  if (scaleOf(digits) > places) return false;
  const units = toScaled(digits, places);
  return units >= range[0] && units <= range[1];
}

export function toExactNumber(value: unknown, type: IntegerType | DecimalType): string | Refusal {
  const plain = digitsOf(value);
  if (plain !== undefined && fits(plain, type)) return plain;
  const range = rangeOf(type);
  if (!range) return new Refusal(`must be a number of at most ${MAX_NUMBER_LENGTH} digits`);
  const scale = scaleOfType(type);
  const between = `from ${range.join(' to ')}`;
  if (scale < 0) return new Refusal(`must be a multiple of ${10 ** -scale} ${between}`);
  return new Refusal(
    scale ? `must be a number ${between}, with at most ${scale} decimal places` : `must be an integer ${between}`,
  );
}

/** A float is taken if what is stored agrees with every digit that was given. */
export function toFloat(value: unknown, type: FloatType): string | Refusal {
  const plain = digitsOf(value);
  if (plain !== undefined) {
    const stored = type.bits === 32 ? Math.fround(Number(plain)) : Number(plain);
    const digits = Math.min(significantDigits(plain) || 1, MAX_TO_PRECISION);
    if (plainDecimal(String(stored)) === plain || plainDecimal(stored.toPrecision(digits)) === plain) return plain;
  }
  const [digits, greatest] = type.bits === 32 ? [6, '3.4e38'] : [15, '1.79e308'];
  return new Refusal(
    `must be a number within ±${greatest} that a ${type.bits}-bit float holds: ${digits} significant digits always fit`,
  );
}
