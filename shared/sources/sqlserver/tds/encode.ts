import type { TemporalType, ValueType } from '../../../registry/value-type.ts';
import { toScaled } from '../../../registry/values/decimal.ts';
import { parseMoment } from '../../../registry/values/temporal.ts';
import {
  DATE_BYTES,
  DAYS_FROM_YEAR_1_TO_1970,
  GUID_BYTES,
  SECONDS_A_DAY,
  swapGuid,
  timeBytes,
  TYPE,
  USHORT_MAX,
} from './constants.ts';
import type { Writer } from './writer.ts';

// tedious sends decimals through a double and times through a Date, so values are encoded here.

export type Scalar = string | boolean | null;

/** Writes one type's TYPE_INFO (MS-TDS 2.2.5.6), and values of that type. */
export interface Encoder {
  typeInfo(writer: Writer): void;
  value(writer: Writer, value: Scalar): void;
}

const MAX_SHORT_BYTES = 8000;
const NULL_CHUNKS = Buffer.alloc(8, 0xff);

function sized(info: number[], size: number, write: (writer: Writer, value: string) => void): Encoder {
  return {
    typeInfo: (writer) => writer.bytes(info),
    value: (writer, value) => (value === null ? writer.byte(0) : write(writer.byte(size), String(value))),
  };
}

function decimal(precision: number, scale: number): Encoder {
  const size = precision <= 9 ? 5 : precision <= 19 ? 9 : precision <= 28 ? 13 : 17;
  return sized([TYPE.DECIMALN, size, precision, scale], size, (writer, value) => {
    const scaled = toScaled(value, scale);
    writer.byte(scaled < 0n ? 0 : 1).bigint(scaled < 0n ? -scaled : scaled, size - 1);
  });
}

/** The older types travel as datetime2, which holds each of their values. */
function temporal({ kind, scale = 0, zoned }: TemporalType): Encoder {
  const clock = kind === 'date' ? 0 : timeBytes(scale);
  const size = clock + (kind === 'time' ? 0 : DATE_BYTES) + (zoned ? 2 : 0);
  const id = kind === 'time' ? TYPE.TIMEN : zoned ? TYPE.DATETIMEOFFSETN : TYPE.DATETIME2N;
  return sized(kind === 'date' ? [TYPE.DATEN] : [id, scale], size, (writer, value) => {
    const { date = '1970-01-01', time, fraction, offsetMinutes = 0 } = parseMoment(value)!;
    const seconds = Date.parse(`${date}T${time}Z`) / 1000 - offsetMinutes * 60;
    const days = Math.floor(seconds / SECONDS_A_DAY);
    if (clock)
      writer.unsigned((seconds - days * SECONDS_A_DAY) * 10 ** scale + Number(fraction.padEnd(scale, '0')), clock);
    if (kind !== 'time') writer.unsigned(days + DAYS_FROM_YEAR_1_TO_1970, DATE_BYTES);
    if (zoned) writer.bigint(BigInt(offsetMinutes), 2);
  });
}

/** MS-TDS 2.2.5.2.3 */
function writeChunks(writer: Writer, bytes: Buffer | null): void {
  if (bytes === null) return void writer.bytes(NULL_CHUNKS);
  writer.bigint(BigInt(bytes.length), 8);
  if (bytes.length > 0) writer.unsigned(bytes.length, 4).bytes(bytes);
  writer.unsigned(0, 4);
}

function variable(id: number, maxBytes: number, collation: ArrayLike<number>, encoding: BufferEncoding): Encoder {
  const long = maxBytes > MAX_SHORT_BYTES;
  return {
    typeInfo: (writer) =>
      writer
        .byte(id)
        .unsigned(long ? USHORT_MAX : maxBytes, 2)
        .bytes(collation),
    value(writer, value) {
      const bytes = value === null ? null : Buffer.from(String(value), encoding);
      if (long) writeChunks(writer, bytes);
      else writer.unsigned(bytes?.length ?? USHORT_MAX, 2).bytes(bytes ?? []);
    },
  };
}

export function textEncoder(id: number, length: number | undefined, collation: Buffer): Encoder {
  return variable(id, (length ?? Infinity) * 2, collation, 'utf16le');
}

const XML: Encoder = {
  typeInfo: (writer) => writer.byte(TYPE.XML).byte(0),
  value: (writer, value) => writeChunks(writer, value === null ? null : Buffer.from(String(value), 'utf16le')),
};

export function encoderFor(type: ValueType, collation: Buffer, output: boolean): Encoder {
  switch (type.kind) {
    case 'boolean':
      return sized([TYPE.BITN, 1], 1, (writer, value) => writer.byte(value === 'true' ? 1 : 0));
    case 'integer':
      return sized([TYPE.INTN, type.bits / 8], type.bits / 8, (writer, value) =>
        writer.bigint(BigInt(value), type.bits / 8),
      );
    case 'decimal':
      return decimal(type.precision!, type.scale!);
    case 'float':
      return sized([TYPE.FLTN, type.bits / 8], type.bits / 8, (writer, value) =>
        writer.float(Number(value), type.bits / 8),
      );
    case 'uuid':
      return sized([TYPE.GUID, GUID_BYTES], GUID_BYTES, (writer, value) =>
        writer.bytes(swapGuid(Buffer.from(value.replaceAll('-', ''), 'hex'))),
      );
    case 'date':
    case 'time':
    case 'datetime':
      return temporal(type);
    case 'binary':
      return variable(TYPE.BIGVARBINARY, type.length ?? Infinity, [], 'base64');
    case 'text':
      // The server turns text into xml by itself, but not xml into text.
      if (output && type.sql === 'xml') return XML;
      // Babelfish writes to a char parameter only through a char.
      return textEncoder(
        output && /^n?char/.test(type.sql) && type.length! <= MAX_SHORT_BYTES / 2 ? TYPE.NCHAR : TYPE.NVARCHAR,
        type.length,
        collation,
      );
    default:
      throw new Error(`SQL Server takes no value of the type ${type.sql}`);
  }
}
