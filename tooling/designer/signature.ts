import { columnsOf, defaultText } from '../../shared/registry/drift/differences.ts';
import type { Procedure } from '../../shared/registry/lock.ts';
import { qualifiedName } from '../../shared/registry/qualified-name.ts';
import type { ValueType } from '../../shared/registry/value-type.ts';

function partLines(type: ValueType): string[] {
  if (type.kind === 'array' || type.kind === 'map') return partLines(type.items);
  if (type.kind === 'enum') return [`  one of ${type.values.join(', ')}`];
  const fields = type.kind === 'record' ? type.fields : [];
  return fields
    .flatMap((field) => [`${field.name} ${field.type.sql}`, ...partLines(field.type)])
    .map((line) => `  ${line}`);
}

/** A signature as text, a line for each thing that can drift. */
export function signatureText(procedure: Procedure | undefined): string {
  if (!procedure) return '';
  const parameters = procedure.parameters.flatMap((parameter) => [
    `parameter ${parameter.name} ${parameter.type.sql}${parameter.mode ? ` ${parameter.mode}` : ''}${parameter.default ? `, with ${defaultText(parameter)}` : ''}`,
    ...partLines(parameter.type),
  ]);
  const columns = (columnsOf(procedure) ?? []).flatMap(({ name, type }) => [
    `column ${name} ${type.sql}`,
    ...partLines(type),
  ]);
  const about = procedure.description?.split('\n').map((line) => `-- ${line}`) ?? [];
  const body = [...about, ...parameters, ...columns, ...(procedure.calls ?? []).map((name) => `calls ${name}`)];
  return [`${procedure.kind} ${qualifiedName(procedure)}`, ...body.map((line) => `  ${line}`)].join('\n');
}
