import { FOR_JSON } from '../../registry/column-names.ts';
import { Undeliverable, type ResultColumn } from '../../registry/source.ts';
import type { Cell } from '../../registry/value-type.ts';
import { isObject, type Json } from '../../registry/values/json.ts';
import { rowJson, showColumns, type ShownColumn } from './columns.ts';
import { Document } from './document.ts';
import { KeptRows } from './kept.ts';
import type { Ending, Result, Shape, ShapeContext } from './shape.ts';

const KEYS_BESIDE_ROWS = ['moreResults', 'output', 'returnValue', 'truncated'];

/** An object is the result itself, unless its keys would collide with the others that the result holds. */
function documentMembers(value: Json, alone: boolean): string {
  const itself = isObject(value) && (alone || !KEYS_BESIDE_ROWS.some((key) => Object.hasOwn(value, key)));
  return JSON.stringify(itself ? value : { result: value }).slice(1, -1);
}

/** `output: rows`: every result set, the OUTPUT parameters and the return value. */
export class AsRows implements Shape {
  readonly #context: ShapeContext;
  readonly #kept: KeptRows;
  #columns: ShownColumn[] = [];
  #document: Document | undefined;
  /** Where the first result set is FOR JSON, its document stands in place of `rows`. */
  #first: { value: Json } | undefined;

  constructor(context: ShapeContext) {
    this.#context = context;
    this.#kept = new KeptRows(context.budget, context.tool.limits.maxRows);
  }

  get wantsRows(): boolean {
    return !this.#kept.cutBy;
  }

  startSet(columns: ResultColumn[]): void {
    this.#endDocument();
    const { tool, rules, budget, maxValueBytes } = this.#context;
    const shape = this.#kept.sets.length === 0 ? tool.definition.outputSchema?.properties?.['rows']?.items : undefined;
    this.#kept.startSet();
    if (this.#kept.cutBy) return;
    if (columns[0]?.name.toLowerCase() !== FOR_JSON) this.#columns = showColumns(columns, rules, shape);
    else if (shape) throw new Undeliverable("it is a FOR JSON document, and the tool's output schema promises rows");
    else this.#document = new Document(columns[0], maxValueBytes, budget);
  }

  row(cells: readonly Cell[]): void {
    if (this.#document) this.#document.add(cells[0]!);
    else this.#kept.add(() => rowJson(cells, this.#columns, this.#context.rules));
  }

  #endDocument(): void {
    if (!this.#document) return;
    const value = this.#document.parse(this.#context.rules);
    this.#document = undefined;
    if (this.#kept.sets.length === 1) this.#first = { value };
    else for (const item of value === null ? [] : [value].flat()) this.#kept.add(() => JSON.stringify(item));
  }

  #endingMembers({ outputs, returnValue }: Ending): string[] {
    const { tool, rules, budget } = this.#context;
    const hidden = rules.hiddenOutputs.map((name) => name.toLowerCase());
    const open = outputs.filter(({ column }) => !hidden.includes(column.name.toLowerCase()));
    const columns = showColumns(
      open.map(({ column }) => column),
      rules,
      tool.definition.outputSchema?.properties?.['output'],
    );
    const json = rowJson(
      open.map(({ cell }) => cell),
      columns,
      rules,
    );
    if (json === undefined) throw budget.tooLarge();
    return [columns.length > 0 && `"output":${json}`, returnValue !== 0 && `"returnValue":${returnValue}`].filter(
      (member) => member !== false,
    );
  }

  finish(ending: Ending): Result {
    this.#endDocument();
    const { sets } = this.#kept;
    const last = this.#endingMembers(ending);
    const document = this.#first && documentMembers(this.#first.value, sets.length === 1 && last.length === 0);
    const uncuttable = [document ?? '', ...last].join(',');
    this.#context.budget.requireRoomFor(uncuttable);
    const notice = this.#kept.makeRoomFor(`{"rows":${sets.length > 1 ? ',"moreResults":[]' : ''}${uncuttable}}`);
    const [rows = '[]', ...more] = sets.map((set) => `[${set.join(',')}]`);
    const members = [
      document ?? `"rows":${rows}`,
      more.length > 0 && `"moreResults":[${more.join(',')}]`,
      ...last,
      notice && `"truncated":"${notice}"`,
    ];
    return {
      kind: 'json',
      json: `{${members.filter(Boolean).join(',')}}`,
      rows: this.#kept.count + Number(document !== undefined),
      truncated: Boolean(notice),
    };
  }
}
