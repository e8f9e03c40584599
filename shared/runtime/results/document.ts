import { Undeliverable, type ResultColumn } from '../../registry/source.ts';
import { OVERSIZED, UnnamedFields, type Cell } from '../../registry/value-type.ts';
import type { Json } from '../../registry/values/json.ts';
import type { Budget } from './budget.ts';
import { parseJsonText, shapeEmbedded } from './embedded.ts';
import type { ResultRules } from './spelling.ts';

/** One JSON document that arrives in pieces, a row each. */
export class Document {
  readonly #column: ResultColumn;
  readonly #maxLength: number;
  readonly #budget: Budget;
  #text = '';

  constructor(column: ResultColumn, maxLength: number, budget: Budget) {
    this.#column = column;
    this.#maxLength = maxLength;
    this.#budget = budget;
  }

  add(piece: Cell): void {
    if (piece === OVERSIZED || this.#text.length > this.#maxLength) throw this.#budget.tooLarge();
    if (piece instanceof UnnamedFields) throw new Undeliverable('the first column is a composite, and no JSON');
    if (piece !== null) this.#text += typeof piece === 'string' && !this.#column.json ? piece : JSON.stringify(piece);
  }

  parse(rules: ResultRules): Json {
    return this.#text ? shapeEmbedded(parseJsonText(this.#text, 'the first column'), rules, 'document') : null;
  }
}
