import { Undeliverable } from '../../registry/source.ts';

/** A reply holds its JSON twice, once escaped, and Lambda escapes both again: a quote costs six bytes. */
const WORST_GROWTH = 6;
const MOST_BYTES_A_UNIT = 3;
const QUOTE = 34;
const BACKSLASH = 92;

function replyCost(json: string, bytes: number): number {
  let escapes = 0;
  for (let index = 0; index < json.length; index++) {
    const code = json.charCodeAt(index);
    if (code === QUOTE || code === BACKSLASH) escapes++;
  }
  return 2 * bytes + (WORST_GROWTH - 2) * escapes;
}

/** Counts a result's JSON against `maxBytes`, and against the room in the reply where that could run out first. */
export class Budget {
  readonly #maxBytes: number;
  readonly #room: number;
  readonly #watchesRoom: boolean;
  /** Pieces go unmeasured while even the costliest text of their length would fit, which is true of most results. */
  #unmeasured: string[] = [];
  #unitsToSpare: number;
  #bytes = 0;
  #reply = 0;

  constructor(maxBytes: number, room: number) {
    this.#maxBytes = maxBytes;
    this.#room = room;
    this.#watchesRoom = maxBytes * WORST_GROWTH > room;
    this.#unitsToSpare = Math.min(maxBytes / MOST_BYTES_A_UNIT, room / WORST_GROWTH);
  }

  /** Counts a piece and the comma after it. */
  add(json: string): void {
    this.#unmeasured.push(json);
    this.#unitsToSpare -= json.length + 1;
    if (this.#unitsToSpare >= 0) return;
    for (const piece of this.#unmeasured) this.#measure(piece, 1);
    this.#unmeasured = [];
  }

  /** Only once a limit has been exceeded, and so everything has been measured. */
  remove(json: string): void {
    this.#measure(json, -1);
  }

  #measure(json: string, sign: 1 | -1): void {
    const bytes = Buffer.byteLength(json) + 1;
    this.#bytes += sign * bytes;
    if (this.#watchesRoom) this.#reply += sign * replyCost(json, bytes);
  }

  get exceeded(): boolean {
    // The last piece has no comma.
    return this.#bytes - 1 > this.#maxBytes || this.#reply > this.#room;
  }

  /** For what cannot be cut: throws unless it would fit with no rows beside it. */
  requireRoomFor(json: string): void {
    const alone = new Budget(this.#maxBytes, this.#room);
    alone.add(json);
    if (alone.exceeded) throw alone.tooLarge();
  }

  tooLarge(): Undeliverable {
    return new Undeliverable(`it is larger than ${this.limit}, and JSON is never cut`);
  }

  /** Names the limit that is in the way. */
  get limit(): string {
    const roomFirst = this.#reply > this.#room && this.#bytes - 1 <= this.#maxBytes;
    return roomFirst ? 'the 6 MB that a reply can hold' : `the maxBytes limit of ${this.#maxBytes}`;
  }
}
