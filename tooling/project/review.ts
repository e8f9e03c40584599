import type { ToolConfig } from '../../shared/registry/config.ts';
import type { JsonSchema } from '../../shared/registry/json-schema.ts';
import { databaseTools, type Registry, type Tool } from '../../shared/registry/tool.ts';
import { typesOf } from '../../shared/registry/values/loosen.ts';
import { someOf } from '../../shared/sources/grants.ts';

/** Formats that no SQL fits into. */
const CLOSED_FORMATS = new Set<unknown>(['uuid', 'date', 'time', 'date-time']);

function takesFreeText(schema: JsonSchema): boolean {
  const { items = {}, properties, additionalProperties } = schema;
  if (schema.enum || 'const' in schema) return false;
  const isFree = !schema['pattern'] && !schema['contentEncoding'] && !CLOSED_FORMATS.has(schema['format']);
  const holds = {
    string: () => isFree,
    array: () => takesFreeText(items),
    object: () => additionalProperties !== false || Object.values(properties ?? {}).some(takesFreeText),
  } as Record<string, (() => boolean) | undefined>;
  return schema.type ? typesOf(schema).some((type) => holds[type]?.()) : isFree;
}

export function mayInject(tool: Tool): boolean {
  return (
    databaseTools([tool]).some(({ procedure }) => procedure.dynamicSql) && takesFreeText(tool.definition.inputSchema)
  );
}

function publishesComments({ procedure, bindings, definition }: Tool, settings: ToolConfig): boolean {
  if (settings.description === undefined && procedure.description) return true;
  return bindings.some((binding, index) => {
    const comment = procedure.parameters[index]!.description;
    if (!comment || binding.from !== 'argument') return false;
    return definition.inputSchema.properties![binding.property]!.description?.startsWith(comment);
  });
}

/** What deserves a look in tools that agents have just been given: a line for each kind, however many tools there are. */
export function reviewOf({ tools }: Registry, settings: Record<string, ToolConfig>): string[] {
  const settingsOf = (tool: Tool): ToolConfig => settings[tool.definition.name]!;
  const remark = (applies: (tool: Tool) => unknown, text: (names: string) => string): string[] => {
    const names = tools.filter(applies).map(({ definition }) => definition.name);
    return names.length > 0 ? [text(someOf(names))] : [];
  };
  return [
    ...remark(
      (tool) => publishesComments(tool, settingsOf(tool)),
      (names) =>
        `Agents will read descriptions taken from comments in the source: ${names}. Look them over in "procgate designer".`,
    ),
    ...remark(
      (tool) => !(settingsOf(tool).description ?? tool.procedure.description),
      (names) => `No description tells agents when to call these: ${names}. Write one in "procgate designer".`,
    ),
    ...remark(
      mayInject,
      (names) =>
        `These run dynamic SQL, and take free text from agents: ${names}. Text that a procedure joins into SQL can inject more. Narrow the arguments in "procgate designer", and give the login no more than "procgate grants" prints.`,
    ),
  ];
}
