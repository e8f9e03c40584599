import anyAscii from 'any-ascii';
import { numberRepeats } from './column-names.ts';
import type { Parameter, Procedure } from './lock.ts';
import { qualifiedName } from './qualified-name.ts';

/** Clients accept 64 characters. This leaves room to number a repeat. */
const LONGEST_BASE = 60;
const VALID_PROPERTY = /^[\w-]{1,64}$/;

export function snakeCase(name: string): string {
  const words = anyAscii(name)
    .replaceAll("'", '')
    .replace(/([a-z\d])([A-Z])/g, '$1 $2')
    .replace(/([A-Z])([A-Z][a-z])/g, '$1 $2')
    .match(/[a-z\d]+/gi);
  return (words?.join('_').toLowerCase() ?? 'procedure').slice(0, LONGEST_BASE);
}

/** A tool name for each procedure of some among `all`, none of which is among those `taken`. */
export function toolNames(procedures: Procedure[], all: Procedure[], taken: string[]): string[] {
  if (procedures.length === 0) return [];
  const uses = new Map(taken.map((name) => [name, 1]));
  const shortNames = new Map(all.map(({ name }) => [name, snakeCase(name)]));
  for (const name of all.map((procedure) => shortNames.get(procedure.name)!)) uses.set(name, (uses.get(name) ?? 0) + 1);
  const wanted = procedures.map((procedure) => {
    const short = shortNames.get(procedure.name)!;
    return uses.get(short)! > 1 ? snakeCase(qualifiedName(procedure)) : short;
  });
  return numberRepeats([...taken, ...wanted]).slice(taken.length);
}

/** The name that agents use for each parameter or field: its own, wherever clients accept that. */
export function propertyNames(parameters: readonly Pick<Parameter, 'name'>[]): string[] {
  const names = parameters.map(({ name }, index) => {
    if (VALID_PROPERTY.test(name)) return name;
    const plain = anyAscii(name)
      .replaceAll("'", '')
      .replace(/[^\w-]/g, '_');
    return plain.slice(0, LONGEST_BASE) || `arg${index + 1}`;
  });
  // Those that needed no change come first, so that a mended name never takes another's own.
  const order = [...names.keys()].toSorted(
    (a, b) => Number(names[a] !== parameters[a]!.name) - Number(names[b] !== parameters[b]!.name),
  );
  const numbered = numberRepeats(
    order.map((index) => names[index]!),
    (name) => name.toLowerCase(),
  );
  return names.map((_, index) => numbered[order.indexOf(index)]!);
}
