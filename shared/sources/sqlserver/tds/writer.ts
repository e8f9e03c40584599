const FIRST_SIZE = 512;

/** A buffer that grows as a request is written into it. Numbers are little-endian. */
export class Writer {
  #buffer = Buffer.allocUnsafe(FIRST_SIZE);
  #length = 0;

  get written(): Buffer {
    return this.#buffer.subarray(0, this.#length);
  }

  /** Makes room for `size` bytes, and gives their position. */
  #reserve(size: number): number {
    const start = this.#length;
    this.#length += size;
    if (this.#length > this.#buffer.length) this.#buffer = Buffer.concat([this.#buffer], this.#length * 2);
    return start;
  }

  byte(value: number): this {
    const at = this.#reserve(1);
    this.#buffer[at] = value;
    return this;
  }

  bytes(values: ArrayLike<number>): this {
    const at = this.#reserve(values.length);
    this.#buffer.set(values, at);
    return this;
  }

  /** Up to six bytes. */
  unsigned(value: number, size: number): this {
    const at = this.#reserve(size);
    this.#buffer.writeUIntLE(value, at, size);
    return this;
  }

  /** In two's complement. */
  bigint(value: bigint, size: number): this {
    const at = this.#reserve(size);
    for (let index = 0, rest = value; index < size; index++, rest >>= 8n)
      this.#buffer[at + index] = Number(rest & 0xffn);
    return this;
  }

  float(value: number, size: number): this {
    const at = this.#reserve(size);
    if (size === 4) this.#buffer.writeFloatLE(value, at);
    else this.#buffer.writeDoubleLE(value, at);
    return this;
  }

  utf16(text: string): this {
    const at = this.#reserve(text.length * 2);
    this.#buffer.write(text, at, 'utf16le');
    return this;
  }

  /** B_VARCHAR */
  name(text: string): this {
    return this.byte(text.length).utf16(text);
  }
}
