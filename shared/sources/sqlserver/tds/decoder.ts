import type { ResultColumn, ResultSink } from '../../../registry/source.ts';
import type { Cell } from '../../../registry/value-type.ts';
import { TOKEN, USHORT_MAX } from './constants.ts';
import { describeType } from './describe.ts';
import { INCOMPLETE, malformed, Reader } from './reader.ts';
import { readTypeInfo, type WireType } from './type-info.ts';
import { ValueReader } from './values.ts';

const USER_TYPE_AND_FLAGS_BYTES = 6;
const DONE_BYTES = 12;
/** No value fits in this, so a row that nobody wants is passed over undecoded. */
const KEEP_NOTHING = -1;

export type Rename = (columns: ResultColumn[]) => ResultColumn[];

/**
 * Decodes the tokens that carry values, exactly and without waiting, and hands every other token
 * on whole. The stream may be split at any byte.
 */
export class TokenDecoder {
  readonly #sink: ResultSink;
  readonly #onOther: (type: number, body: Buffer) => void;
  readonly #rename: Rename | undefined;
  readonly #reader = new Reader();
  readonly #values = new ValueReader(this.#reader);
  #types: WireType[] = [];
  #cells: Cell[] = [];
  /** The next column of a row that has begun, or -1 between rows. */
  #column = -1;
  #nulls: Buffer | undefined;
  #maxBytes = KEEP_NOTHING;
  #output: { column: ResultColumn; type: WireType } | undefined;

  constructor(sink: ResultSink, onOther: (type: number, body: Buffer) => void, rename?: Rename) {
    this.#sink = sink;
    this.#onOther = onOther;
    this.#rename = rename;
  }

  push(chunk: Buffer): void {
    const reader = this.#reader;
    reader.append(chunk);
    try {
      while (reader.available > 0 || this.#midValue) {
        if (this.#column >= 0) this.#readRow();
        else if (this.#output) this.#readOutputValue(this.#output);
        else this.#readToken(reader.byte());
        reader.commit();
      }
    } catch (error) {
      if (error !== INCOMPLETE) throw error;
    }
  }

  end(): void {
    if (!this.#reader.drained || this.#midValue) throw malformed('a reply that ends in the middle of a token');
  }

  get #midValue(): boolean {
    return this.#column >= 0 || this.#output !== undefined;
  }

  #readToken(type: number): void {
    const reader = this.#reader;
    switch (type) {
      case TOKEN.ROW:
        return this.#beginRow(undefined);
      case TOKEN.NBCROW:
        return this.#beginRow(reader.bytes(Math.ceil(this.#types.length / 8)));
      case TOKEN.COLMETADATA:
        return this.#readColumns();
      case TOKEN.RETURNVALUE:
        return this.#beginOutput();
      case TOKEN.RETURNSTATUS:
        return this.#sink.returned(reader.ulong() | 0);
      case TOKEN.DONE:
      case TOKEN.DONEPROC:
      case TOKEN.DONEINPROC:
        return this.#onOther(type, reader.bytes(DONE_BYTES));
      case TOKEN.ERROR:
      case TOKEN.INFO:
      case TOKEN.ENVCHANGE: {
        const start = reader.position;
        reader.take(reader.ushort());
        return this.#onOther(type, reader.buffer.subarray(start, reader.position));
      }
      case TOKEN.ORDER:
      case TOKEN.TABNAME:
      case TOKEN.COLINFO:
        reader.take(reader.ushort());
        return undefined;
      default:
        throw malformed(`the unknown token 0x${type.toString(16)}`);
    }
  }

  #readType(): { type: WireType; describe: ResultColumn['describe'] } {
    const reader = this.#reader;
    const start = reader.take(USER_TYPE_AND_FLAGS_BYTES) + USER_TYPE_AND_FLAGS_BYTES;
    const type = readTypeInfo(reader);
    const { buffer, position } = reader;
    return { type, describe: () => describeType(buffer.subarray(start, position)) };
  }

  /** MS-TDS 2.2.7.4 */
  #readColumns(): void {
    const reader = this.#reader;
    const count = reader.ushort();
    if (count === USHORT_MAX) return;
    const types: WireType[] = [];
    const columns: ResultColumn[] = [];
    while (columns.length < count) {
      const { type, describe } = this.#readType();
      const tableNameParts = type.framing === 'textPointer' ? reader.byte() : 0;
      for (let part = 0; part < tableNameParts; part++) reader.text(reader.ushort());
      types.push(type);
      columns.push({ name: reader.text(reader.byte()), describe });
    }
    this.#types = types;
    this.#cells = types.map(() => null);
    this.#sink.startSet(this.#rename?.(columns) ?? columns);
  }

  #beginRow(nulls: Buffer | undefined): void {
    if (this.#types.length === 0) throw malformed('a row before any columns');
    this.#nulls = nulls;
    this.#column = 0;
    this.#maxBytes = this.#sink.wantsRows ? this.#sink.maxValueBytes : KEEP_NOTHING;
  }

  /** MS-TDS 2.2.7.20, and 2.2.7.15 where a bitmap marks the NULLs. */
  #readRow(): void {
    const types = this.#types;
    const nulls = this.#nulls;
    for (let column = this.#column; column < types.length; column = ++this.#column) {
      const isNull = nulls !== undefined && (nulls[column >> 3]! & (1 << (column & 7))) !== 0;
      this.#cells[column] = isNull ? null : this.#values.read(types[column]!, this.#maxBytes);
      this.#reader.commit();
    }
    this.#column = -1;
    if (this.#maxBytes !== KEEP_NOTHING) this.#sink.row(this.#cells);
  }

  /** MS-TDS 2.2.7.19 */
  #beginOutput(): void {
    const reader = this.#reader;
    reader.ushort();
    const name = reader.text(reader.byte()).replace(/^@/, '');
    reader.byte();
    const { type, describe } = this.#readType();
    this.#output = { column: { name, describe }, type };
  }

  #readOutputValue({ column, type }: { column: ResultColumn; type: WireType }): void {
    this.#sink.output(column, this.#values.read(type, this.#sink.maxValueBytes));
    this.#output = undefined;
  }
}
