import { isShown, nameColumns } from '../../registry/column-names.ts';
import type { ResultColumn } from '../../registry/source.ts';
import type { Cell } from '../../registry/value-type.ts';
import { isObject } from '../../registry/values/json.ts';
import { Document } from './document.ts';
import type { Result, Shape, ShapeContext } from './shape.ts';

/** `output: json`: the first column of the first result set, joined and parsed. */
export class AsJson implements Shape {
  readonly #context: ShapeContext;
  #document: Document | undefined;
  #sets = 0;

  constructor(context: ShapeContext) {
    this.#context = context;
  }

  get wantsRows(): boolean {
    return this.#sets === 1 && this.#document !== undefined;
  }

  startSet(columns: ResultColumn[]): void {
    const { rules, budget, maxValueBytes } = this.#context;
    const [first] = nameColumns(columns);
    // The column only carries the document, so it need not be listed. It can still be hidden.
    if (++this.#sets === 1 && first && isShown(first.aliases, { hidden: rules.hidden })) {
      this.#document = new Document(columns[0]!, maxValueBytes, budget);
    }
  }

  row(cells: readonly Cell[]): void {
    this.#document!.add(cells[0]!);
  }

  finish(): Result {
    const value = this.#document?.parse(this.#context.rules) ?? null;
    const json = JSON.stringify(isObject(value) ? value : { result: value });
    this.#context.budget.requireRoomFor(json);
    return { kind: 'json', json, rows: Number(value !== null) };
  }
}
