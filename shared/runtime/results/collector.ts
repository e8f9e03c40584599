import type { ResultColumn, ResultSink } from '../../registry/source.ts';
import type { Tool } from '../../registry/tool.ts';
import type { Cell } from '../../registry/value-type.ts';
import { AsJson } from './as-json.ts';
import { AsRows } from './as-rows.ts';
import { AsText } from './as-text.ts';
import { Budget } from './budget.ts';
import { refuseIfExposing } from './columns.ts';
import type { Ending, Result, Shape } from './shape.ts';
import { refuseIfMisspelt, watchingSpellings, type ResultRules } from './spelling.ts';
import { Verdict } from './verdict.ts';

const SHAPES = { rows: AsRows, json: AsJson, text: AsText };

/** A value can be this many times larger on the wire than in the result: UTF-16, padding, hidden names. */
const WIRE_ALLOWANCE = 4;
const LEAST_VALUE_BYTES = 1_000_000;
/** A loop can give a million result sets, all alike. */
const MOST_SETS_WATCHED = 100;

/** Applies the result rules, the same for every source, to rows as they stream in. */
export class ResultCollector implements ResultSink {
  readonly maxValueBytes: number;
  readonly #verdict: Verdict;
  readonly #shape: Shape;
  readonly #tool: Tool;
  readonly #outputs: Ending['outputs'] = [];
  readonly #rules: ResultRules;
  #sets = 0;
  #skipsSet = false;
  /** Held until the procedure has ended, since giving up early could cut a write short. */
  #failure: { error: unknown } | undefined;

  constructor(tool: Tool, replyBytes: number) {
    const { maxBytes } = tool.limits;
    this.maxValueBytes = Math.max(LEAST_VALUE_BYTES, WIRE_ALLOWANCE * Math.min(maxBytes, replyBytes));
    this.#verdict = new Verdict(tool.output);
    this.#tool = tool;
    this.#rules = watchingSpellings(tool.output);
    this.#shape = new SHAPES[tool.output.mode]({
      tool,
      rules: this.#rules,
      budget: new Budget(maxBytes, replyBytes),
      maxValueBytes: this.maxValueBytes,
    });
  }

  get #shaping(): boolean {
    return !this.#failure && !this.#skipsSet && this.#shape.wantsRows;
  }

  get wantsRows(): boolean {
    return this.#shaping || this.#verdict.wantsRows;
  }

  startSet(columns: ResultColumn[]): void {
    this.#verdict.startSet(columns);
    if (this.#sets < MOST_SETS_WATCHED) this.#rules.spellings?.addColumns(columns);
    this.#skipsSet = this.#verdict.isMessageSet && this.#tool.output.mode !== 'rows';
    try {
      if (this.#sets++ === 0 && !this.#verdict.isMessageSet) refuseIfExposing(columns, this.#tool);
      if (!this.#failure && !this.#skipsSet) this.#shape.startSet(columns);
    } catch (error) {
      this.#failure = { error };
    }
  }

  row(cells: readonly Cell[]): void {
    this.#verdict.row(cells);
    try {
      if (this.#shaping) this.#shape.row(cells);
    } catch (error) {
      this.#failure = { error };
    }
  }

  output(column: ResultColumn, cell: Cell): void {
    this.#verdict.output(column, cell);
    this.#rules.spellings?.addColumns([column]);
    this.#outputs.push({ column, cell });
  }

  returned(code: number): void {
    this.#verdict.code = code;
  }

  /** Throws a `CallFailure` if the procedure reported an error, and `Undeliverable` if its result cannot be sent. */
  finish(): Result {
    this.#verdict.throwIfFailed();
    if (this.#failure) throw this.#failure.error;
    const result = this.#shape.finish({ outputs: this.#outputs, returnValue: this.#verdict.code });
    refuseIfMisspelt(this.#rules);
    return result;
  }
}
