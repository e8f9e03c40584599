import type { ResultColumn } from '../../registry/source.ts';
import type { Tool } from '../../registry/tool.ts';
import type { Cell } from '../../registry/value-type.ts';
import type { Budget } from './budget.ts';
import type { ResultRules } from './spelling.ts';

/** `json` is an object's JSON text. `rows` counts what was delivered, where a document is one. */
export type Result = { rows: number; truncated?: boolean } & (
  | { kind: 'json'; json: string }
  | { kind: 'text'; text: string }
);

export interface ShapeContext {
  tool: Tool;
  rules: ResultRules;
  budget: Budget;
  maxValueBytes: number;
}

/** What comes after the rows. */
export interface Ending {
  outputs: { column: ResultColumn; cell: Cell }[];
  returnValue: number;
}

/** Builds the result of one output mode. Any method may throw `Undeliverable`. */
export interface Shape {
  readonly wantsRows: boolean;
  startSet(columns: ResultColumn[]): void;
  row(cells: readonly Cell[]): void;
  finish(ending: Ending): Result;
}
