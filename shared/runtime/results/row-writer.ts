import type { Json } from '../../registry/values/json.ts';

const SCRATCH_BYTES = 16 * 1024;
/** JSON.stringify is quicker for a longer text. */
const LONGEST_COPIED = 200;
const [SPACE, QUOTE, BACKSLASH, TILDE] = [0x20, 0x22, 0x5c, 0x7e];

// One row is written at a time, with no wait in between, so all calls share it.
const scratch = Buffer.allocUnsafeSlow(SCRATCH_BYTES);

/**
 * Builds a row's JSON. Joining strings would leave some sixty pieces for each row, to be walked and collected later,
 * so the short ASCII that most cells hold is copied into one buffer instead.
 */
export class RowWriter {
  #text = '';
  #length = 0;

  /** Text that is JSON already. */
  raw(json: string): void {
    if (!this.#copy(json, false)) this.#text = this.end() + json;
  }

  value(value: Json): void {
    if (typeof value !== 'string') this.raw(typeof value === 'object' ? JSON.stringify(value) : String(value));
    else if (!this.#copy(value, true)) this.#text = this.end() + JSON.stringify(value);
  }

  /** Gives false, and adds nothing, unless the text is short ASCII that needs no escape. */
  #copy(text: string, quoted: boolean): boolean {
    let at = this.#length;
    if (text.length > LONGEST_COPIED || at + text.length + 2 > SCRATCH_BYTES) return false;
    if (quoted) scratch[at++] = QUOTE;
    for (let index = 0; index < text.length; index++) {
      const code = text.charCodeAt(index);
      if (code > TILDE || (quoted && (code < SPACE || code === QUOTE || code === BACKSLASH))) return false;
      scratch[at++] = code;
    }
    if (quoted) scratch[at++] = QUOTE;
    this.#length = at;
    return true;
  }

  /** All that has been written, which is then forgotten. */
  end(): string {
    const text = this.#text + scratch.toString('latin1', 0, this.#length);
    [this.#text, this.#length] = ['', 0];
    return text;
  }
}
