import assert from 'node:assert/strict';
import { ARTICLES, DOCUMENT, order, times, WIDE } from './data.ts';

export const TOOLS = 200;
export const REVISIONS = ['2025-11-25', '2026-07-28'] as const;
export type Revision = (typeof REVISIONS)[number];

export const DESCRIPTIONS = {
  tool: 'Lists the first orders of a town, with their customers, totals and status.',
  count: 'How many orders to list.',
  town: 'The town that the orders go to.',
};

export type Row = Record<string, unknown>;

export interface Work {
  label: string;
  /** Absent for `tools/list`. */
  call?: { name: string; arguments: object };
  /** The rows of the answer, or the tools of the list. */
  expected: Row[];
}

export interface Request {
  body: string;
  headers: Record<string, string>;
}

export const toolName = (index: number): string => `orders_${index}`;

const figure = (count: number): string => count.toLocaleString('en');

export function orders(count: number): Work {
  const call = { name: toolName(0), arguments: { count, town: 'Gothenburg' } };
  return { label: `${figure(count)} rows`, call, expected: times(count, order) };
}

export function list(tools: number): Work {
  return { label: '`tools/list`', expected: times(tools, (index) => ({ name: toolName(index) })) };
}

function work(label: string, name: string, args: object, expected: Row[]): Work {
  return { label, call: { name, arguments: args }, expected };
}

function wideOrder(id: number): Row {
  const copies = times(WIDE.copies, (copy) => Object.entries(order(id)).map(([key, cell]) => [`${key}_${copy}`, cell]));
  return Object.fromEntries(copies.flat()) as Row;
}

function some(keys: string[]): (id: number) => Row {
  return (id) => Object.fromEntries(keys.map((key) => [key, order(id)[key]]));
}

const LINES = 10_000;

export const WIDE_ROWS = work(
  '100 rows of 200 columns',
  'wide_orders',
  { count: WIDE.rows },
  times(WIDE.rows, wideOrder),
);
export const LONG_TEXT = work(
  `${ARTICLES.rows} non-Latin texts of ${Math.round(Buffer.byteLength(ARTICLES.text) / 1000)} kB`,
  'articles',
  { count: ARTICLES.rows },
  times(ARTICLES.rows, (id) => ({ id, body: ARTICLES.text })),
);
export const RAW_JSON = work(
  `\`_RawJSON\` of ${Math.round(JSON.stringify(DOCUMENT).length / 1000)} kB`,
  'order_file',
  { count: 1 },
  [{ orders: DOCUMENT }],
);
export const TABLE_PARAMETER = work(
  `a table parameter of ${figure(LINES)} rows`,
  'count_lines',
  { lines: times(LINES, some(['id', 'product', 'total'])) },
  [{ id: LINES }],
);
export const PROVIDER = work('10 rows through a provider', 'brief', { count: 10 }, times(10, some(['id', 'product'])));
export const CLAIMS = work('10 rows, with a scope and bound claims', 'own_orders', { count: 10 }, times(10, order));

export function requestOf({ call }: Work, revision: Revision): Request {
  const method = call ? 'tools/call' : 'tools/list';
  const enveloped = revision === '2026-07-28';
  const _meta = {
    'io.modelcontextprotocol/protocolVersion': revision,
    'io.modelcontextprotocol/clientInfo': { name: 'bench', version: '1' },
    'io.modelcontextprotocol/clientCapabilities': {},
  };
  return {
    body: JSON.stringify({ jsonrpc: '2.0', id: 1, method, params: { ...call, ...(enveloped && { _meta }) } }),
    headers: {
      'content-type': 'application/json',
      accept: 'application/json, text/event-stream',
      'mcp-protocol-version': revision,
      ...(enveloped && { 'mcp-method': method, ...(call && { 'mcp-name': call.name }) }),
    },
  };
}

export interface Result {
  tools?: { name: string }[];
  content: { text: string }[];
  structuredContent?: { rows: Row[] };
  isError?: boolean;
}

/** How to read a product's answers. */
export interface Answers {
  /** Takes the body out of a function's reply, as the gateway would. */
  unwrap?(reply: string): string;
  rowsOf(result: Result): Row[];
  /** Columns that it gives in a form of its own. They must be there, and are not compared. */
  inexact?: RegExp;
}

/** Throws unless the reply holds just what the work asks for. */
export function check(received: string, { call, expected }: Work, answers: Answers): void {
  const reply = answers.unwrap?.(received) ?? received;
  const { result } = JSON.parse(/^data: (.*)$/m.exec(reply)?.[1] ?? reply) as { result?: Result };
  assert(result && !result.isError, `The request failed: ${reply.slice(0, 500)}`);
  if (!call) {
    const listed = new Set(result.tools!.map(({ name }) => name));
    return assert(
      expected.every(({ name }) => listed.has(name as string)),
      'The list lacks a tool',
    );
  }
  const comparable = (row: Row): Row =>
    Object.fromEntries(Object.entries(row).map(([key, cell]) => [key, answers.inexact?.test(key) ? true : cell]));
  const rows = answers.rowsOf(result);
  assert.equal(rows.length, expected.length);
  for (const [index, row] of rows.entries()) assert.deepEqual(comparable(row), comparable(expected[index]!));
}
