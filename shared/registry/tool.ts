import type { Auth, Limits, Privilege, ToolConfig } from './config.ts';
import type { JsonSchema } from './json-schema.ts';
import type { Engine, Parameter, Procedure } from './lock.ts';
import type { QualifiedName } from './qualified-name.ts';
import type { ValueType } from './value-type.ts';

/** Everything that the function needs to list and call tools. It is plain JSON, so it can ship in a bundle. */
export interface Registry {
  name: string;
  engine: Engine;
  auth?: Auth;
  /** The limit on all calls that no tool counts apart. */
  callsPerMinute: number;
  /** Enabled tools alone. */
  tools: Tool[];
}

export interface Tool {
  definition: ToolDefinition;
  procedure: Procedure;
  effect: ToolConfig['effect'];
  scopes: string[];
  confirm: boolean;
  /** The arguments that go into the audit trail. */
  audit: string[];
  limits: Limits;
  /** Its calls are counted apart from those of other tools. */
  ownRate: boolean;
  /** Where each of the procedure's parameters gets its value, in the same order. */
  bindings: Binding[];
  output: OutputRules;
  /** What the procedure needs besides EXECUTE. Absent if the config does not say. */
  grants?: Grant[];
  /** For a provider's method, the procedures that it calls, each under this tool's name. */
  callees?: Tool[];
}

export interface Grant extends QualifiedName {
  privilege: Privilege;
}

/** The tool as `tools/list` shows it. */
export interface ToolDefinition {
  name: string;
  description: string;
  inputSchema: JsonSchema;
  outputSchema?: JsonSchema;
  annotations: { readOnlyHint: boolean; destructiveHint: boolean };
}

/** What a value must be before it is sent. */
export interface ValueRule {
  type: ValueType;
  /** What the config adds to the type. */
  constraints?: JsonSchema;
}

export type Binding =
  | { from: 'argument'; property: string; required: boolean; nullable: boolean; rule: ValueRule }
  /** The whole arguments object, as JSON text. */
  | { from: 'document'; rule: ValueRule }
  | { from: 'value'; value: unknown; rule: ValueRule }
  | { from: 'claim'; claim: string; rule: ValueRule }
  | { from: 'claims'; rule: ValueRule }
  | { from: 'default' };

export interface OutputRules {
  mode: ToolConfig['output'];
  /** Names in lower case, as are the others below. */
  hidden: string[];
  /** With `otherColumns: hidden`, the only names that may leave. */
  only?: string[];
  /** The names that the config has and does not hide. Present where it hides some that no known shape confirms. */
  listed?: string[];
  /** OUTPUT parameters that carry a claim or a fixed value, in the database's spelling. */
  hiddenOutputs: string[];
  /** Names whose numbers are always strings. */
  asString: string[];
  /** Names whose schema holds more than the SQL type guarantees, so that each value needs checking. */
  constrained: string[];
}

export function needsCaller(tool: Tool): boolean {
  return tool.scopes.length > 0 || tool.bindings.some((binding) => binding.from === 'claim');
}

export function scopesOf(tools: Pick<Tool, 'scopes'>[]): string[] {
  return [...new Set(tools.flatMap((tool) => tool.scopes))].toSorted();
}

/** What the tools ask of the database. */
export function databaseTools(tools: Tool[]): Tool[] {
  return tools.flatMap((tool) => tool.callees ?? [tool]);
}

/** Whether a method's result goes into `{"result": …}`, since it may be no object. */
export function isWrapped({ kind, nullable }: ValueType): boolean {
  return Boolean(nullable) || (kind !== 'record' && kind !== 'map');
}

export function isOutput({ mode, type }: Parameter): boolean {
  return (mode === 'out' || mode === 'inout') && type.kind !== 'cursor';
}
