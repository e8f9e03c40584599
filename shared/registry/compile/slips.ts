import { withoutRawJson } from '../column-names.ts';
import type { ToolConfig } from '../config.ts';
import type { Report } from '../errors.ts';
import type { Procedure } from '../lock.ts';
import { Spellings } from '../misspelling.ts';
import { isOutput, type OutputRules } from '../tool.ts';
import { partsOf } from '../value-type.ts';

/** Holds the hidden names against all that the lock knows of a result. */
export function knownSpellings(procedure: Procedure, rules: OutputRules, listed: string[]): Spellings {
  const spellings = new Spellings(rules, listed);
  const outermost = [procedure.columns ?? [], procedure.parameters.filter(isOutput)];
  for (const columns of outermost) spellings.addColumns(columns);
  const types = [...outermost.flat().map(({ type }) => type), ...(procedure.returns ? [procedure.returns] : [])];
  for (const part of types.flatMap(partsOf)) {
    for (const { name } of part.kind === 'record' ? part.fields : [])
      spellings.addName(name.toLowerCase(), !rules.hidden.includes(name.toLowerCase()));
  }
  return spellings;
}

/** Where a result holds JSON, any name may be a key in it. One so near to a known name is more likely a slip. */
export function reportSlips(columns: ToolConfig['columns'], spellings: Spellings, report: Report): void {
  for (const [name, { hidden, laterSet }] of Object.entries(columns)) {
    const meant = hidden && !laterSet && spellings.meantBy(withoutRawJson(name).toLowerCase());
    if (meant) report(['columns', name], `did you mean "${meant}"? If that one may be shown, list it too.`);
  }
}
