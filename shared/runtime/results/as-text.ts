import { FOR_JSON, FOR_XML } from '../../registry/column-names.ts';
import type { ResultColumn } from '../../registry/source.ts';
import { OVERSIZED, type Cell } from '../../registry/value-type.ts';
import { shapeCell, showColumns, type ShownColumn } from './columns.ts';
import { Document } from './document.ts';
import { KeptRows } from './kept.ts';
import type { Result, Shape, ShapeContext } from './shape.ts';

/** `output: text`: the first shown column of the first result set, a line for each row. */
export class AsText implements Shape {
  readonly #context: ShapeContext;
  readonly #kept: KeptRows;
  #column: ShownColumn | undefined;
  #document: Document | undefined;
  #separator = '\n';
  #sets = 0;

  constructor(context: ShapeContext) {
    this.#context = context;
    this.#kept = new KeptRows(context.budget, context.tool.limits.maxRows);
  }

  get wantsRows(): boolean {
    return this.#sets === 1 && (this.#column ?? this.#document) !== undefined && !this.#kept.cutBy;
  }

  startSet(columns: ResultColumn[]): void {
    if (++this.#sets > 1) return;
    const { rules, budget, maxValueBytes } = this.#context;
    const name = columns[0]?.name.toLowerCase();
    if (name === FOR_JSON) {
      this.#document = new Document(columns[0]!, maxValueBytes, budget);
      return;
    }
    if (name === FOR_XML) this.#separator = '';
    [this.#column] = showColumns(columns, rules, undefined);
    this.#kept.startSet();
  }

  row(cells: readonly Cell[]): void {
    if (this.#document) return this.#document.add(cells[0]!);
    const cell = cells[this.#column!.index]!;
    this.#kept.add(() => {
      if (cell === OVERSIZED) return undefined;
      const value = shapeCell(cell, this.#column!, this.#context.rules) ?? '';
      return JSON.stringify(typeof value === 'string' ? value : JSON.stringify(value));
    });
  }

  finish(): Result {
    if (this.#document) {
      const text = JSON.stringify(this.#document.parse(this.#context.rules));
      this.#context.budget.requireRoomFor(text);
      return { kind: 'text', text, rows: 1 };
    }
    const notice = this.#kept.makeRoomFor('');
    const text = (this.#kept.sets[0] ?? []).map((line) => JSON.parse(line) as string).join(this.#separator);
    return { kind: 'text', text: notice ? `${text}\n[truncated: ${notice}]` : text, rows: this.#kept.count };
  }
}
