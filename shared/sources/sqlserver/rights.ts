import type { Procedure } from '../../registry/lock.ts';
import { tokens } from './lexer.ts';

/** What comes before the target of a statement that ownership chaining does not cover, in words joined by spaces. */
const UNCHAINED_STATEMENTS = [
  '(?:TRUNCATE|CREATE|ALTER|DROP) (?:TABLE|VIEW|PROC|PROCEDURE|FUNCTION|TRIGGER|SEQUENCE|SYNONYM|TYPE|SCHEMA)(?: IF EXISTS)?',
  '(?:INDEX|CREATE STATISTICS)(?: IF EXISTS)? \\S+ ON',
  'SET IDENTITY_INSERT',
  'UPDATE STATISTICS',
  'SELECT(?: (?!(?:SELECT|FROM|INSERT|MERGE|OUTPUT) )\\S+)+? INTO',
];
/** A temporary table or a variable takes no rights. */
const UNCHAINED = new RegExp(` (?:${UNCHAINED_STATEMENTS.join('|')}) (?!IF EXISTS |[["]?[#@])`);

/** `callerRights` is dynamic SQL or DDL with no EXECUTE AS to lend it rights. Neither is in the ownership chain. */
export function reachOf(definition: string): Pick<Procedure, 'callerRights' | 'dynamicSql'> {
  const words = [...tokens(definition)]
    .filter(({ kind }) => kind !== 'comment' && kind !== 'string')
    .map(({ text }) => text.toUpperCase());
  let [dynamic, lent] = [false, false];
  for (const [index, word] of words.entries()) {
    const [next, afterNext] = [words[index + 1], words[index + 2]];
    if (/^\[?SP_EXECUTESQL\]?$/.test(word)) dynamic = true;
    if (word !== 'EXEC' && word !== 'EXECUTE') continue;
    if (next === 'AS' && afterNext !== 'CALLER' && (words[index - 1] === 'WITH' || words[index - 1] === ','))
      lent = true;
    // EXEC @status = Name is a plain call, and EXEC @name is not.
    if (next === '(' || (next?.startsWith('@') && afterNext !== '=')) dynamic = true;
  }
  // The header's own CREATE PROCEDURE is no statement of the body.
  const body = words.slice(words.findIndex((word) => word === 'PROC' || word === 'PROCEDURE'));
  const callerRights = !lent && (dynamic || UNCHAINED.test(body.join(' ')));
  return { callerRights: callerRights || undefined, dynamicSql: dynamic || undefined };
}

/** Why EXECUTE may not be enough. A scan leaves a note only on a procedure whose definition it could not read. */
export function whyUnchained({ callerRights, note }: Procedure): string | undefined {
  if (callerRights)
    return `runs dynamic SQL, DDL, TRUNCATE TABLE or SET IDENTITY_INSERT, which need the caller's own rights ("alter" for the last three)`;
  return note && "has a definition that is encrypted or not visible, so it may need the caller's own rights";
}
