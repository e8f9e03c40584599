import { escapeUnits } from '../../shared/registry/escape.ts';

/** Names and messages come from the database, and must not act as terminal commands. */
function printable(text: string): string {
  return text.replace(/(?![\n\t]|\r\n)\p{Cc}/gu, escapeUnits);
}

export function print(text: string): void {
  process.stdout.write(`${printable(text)}\n`);
}

export function printJson(data: unknown): void {
  print(JSON.stringify(data, undefined, 2));
}

/** Progress and advice go to standard error, so that standard output can be piped. */
export function tell(text: string): void {
  process.stderr.write(`${printable(text)}\n`);
}

export function count(number: number, noun: string): string {
  return `${number} ${noun}${number === 1 ? '' : 's'}`;
}

export function table(rows: string[][]): string {
  const widths = rows[0]!.map((_, column) => rows.reduce((widest, row) => Math.max(widest, row[column]!.length), 0));
  return rows
    .map((row) =>
      row
        .map((cell, column) => cell.padEnd(widths[column]!))
        .join('  ')
        .trimEnd(),
    )
    .join('\n');
}
