import { isShown, nameColumns } from '../../shared/registry/column-names.ts';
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
