import { isShown, nameColumns, withoutRawJson } from '../../shared/registry/column-names.ts';
import { columnsOf } from '../../shared/registry/drift/differences.ts';
import { isOutput, type Tool } from '../../shared/registry/tool.ts';
import { partsOf } from '../../shared/registry/value-type.ts';

export function argumentsOf({ definition }: Tool): [name: string, schema: { description?: string }][] {
  return Object.entries(definition.inputSchema.properties ?? {});
}

/** The known names in a tool's result that reach agents, at any depth. */
export function shownNames({ procedure, output }: Tool): string[] {
  const outputs = procedure.parameters.filter(
    (parameter) => isOutput(parameter) && !output.hiddenOutputs.includes(parameter.name),
  );
  const outermost = [...(columnsOf(procedure) ?? []), ...outputs];
  return nameColumns(outermost).flatMap(({ key, aliases }, index) => {
    if (!isShown(aliases, output)) return [];
    const fields = partsOf(outermost[index]!.type).flatMap((part) => (part.kind === 'record' ? part.fields : []));
    return [
      key,
      ...fields.filter(({ name }) => !output.hidden.includes(name.toLowerCase())).map(({ name }) => `${key}.${name}`),
    ];
  });
}

/** What a change of the rules lets out beyond the known names: keys in JSON, and the columns of an unknown shape. */
export function unknownNamesFreed({ output: before }: Tool, after: Tool): string[] {
  const { hidden, only } = after.output;
  const known = new Set(shownNames(after).map((name) => name.split('.').at(-1)!.toLowerCase()));
  const unhidden = before.hidden.filter((name) => !hidden.includes(name));
  const listed = before.only ? (only ?? []).filter((name) => !before.only!.includes(name)) : [];
  const names = new Set([...unhidden, ...listed].map(withoutRawJson));
  return [...[...names].filter((name) => !known.has(name)), ...(before.only && !only ? ['any unlisted column'] : [])];
}
