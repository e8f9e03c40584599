import { tokens, unquoted, type Token } from './lexer.ts';

export interface Batch {
  sql: string;
  /** The line of the script on which it begins. */
  line: number;
  times: number;
}

const REST_OF_GO_LINE = /(?:[^\S\r\n]|\/\*.*?\*\/)*(\d*)(?:[^\S\r\n]|;|\/\*.*?\*\/)*(?:--.*)?(?:\r\n?|\n|$)/y;
const SQLCMD = /:(?:setvar|r|connect|on\s+error|out|error|exit|quit|reset|listvar|xml)\b|:?!!/iy;

function lineBreaks(text: string): number {
  return text.split(/\r\n?|\n/).length - 1;
}

/** The tokens that are no comments, each with whether it is the first such on its line. */
function* code(script: string): Generator<Token & { leads: boolean }> {
  let previousEnd = -1;
  for (const token of tokens(script)) {
    // A comment that is never closed would hide the rest of the file. As code, it goes to the server to be refused.
    if (token.kind === 'comment' && !isUnclosed(token)) continue;
    yield { ...token, leads: previousEnd < 0 || /[\r\n]/.test(script.slice(previousEnd, token.start)) };
    previousEnd = token.end;
  }
}

function isUnclosed({ text }: Token): boolean {
  return text.startsWith('/*') && tokens(`${text} `).next().value!.end > text.length;
}

function isWord(token: Token | undefined, word: string): boolean {
  return token?.kind === 'word' && token.text.toUpperCase() === word;
}

/** Splits a script at each `GO` that stands on a line of its own, outside comments and strings. */
export function splitBatches(script: string): Batch[] {
  const batches: Batch[] = [];
  let [from, line, hasCode] = [0, 1, false];
  const close = (end: number, next: number, times: number): void => {
    if (hasCode) batches.push({ sql: script.slice(from, end), line, times });
    line += lineBreaks(script.slice(from, next));
    [from, hasCode] = [next, false];
  };
  for (const token of code(script)) {
    REST_OF_GO_LINE.lastIndex = token.end;
    const rest = token.leads && isWord(token, 'GO') ? REST_OF_GO_LINE.exec(script) : null;
    if (rest) close(token.start, token.end + rest[0].length, Number(rest[1] || 1));
    else if (token.start >= from) hasCode = true;
  }
  close(script.length, script.length, 1);
  return batches;
}

/** The first thing that would take a script out of this database, or that only sqlcmd can run. */
export function findObstacle(script: string, database: string): { line: number; problem: string } | undefined {
  let [before, previous]: (Token | undefined)[] = [];
  for (const token of code(script)) {
    SQLCMD.lastIndex = token.start;
    // In OPTION (…), USE begins a hint.
    const used = isWord(previous, 'USE') && !['(', ','].includes(before?.text ?? '') ? unquoted(token) : database;
    const problem =
      used.toLowerCase() !== database.toLowerCase()
        ? `It switches to another database, ${used}, and the URL names ${database}. Remove its USE.`
        : token.leads && SQLCMD.test(script)
          ? 'This line is a command of sqlcmd, and no T-SQL. Remove it, and write out any $(variable).'
          : undefined;
    if (problem) return { line: lineBreaks(script.slice(0, token.start)) + 1, problem };
    [before, previous] = [previous, token];
  }
  return undefined;
}
