import { BARE_TOOL, DEFAULT_LIMITS, type Config, type ToolConfig } from '../config.ts';
import { ConfigError, type Issue, type Report } from '../errors.ts';
import type { Engine, Lock, Procedure } from '../lock.ts';
import { qualifiedName } from '../qualified-name.ts';
import { suggest } from '../suggest.ts';
import type { Grant, Registry, Tool } from '../tool.ts';
import { procedureFinder, unquote } from './find.ts';
import { compileInput } from './input.ts';
import { compileOutput } from './output.ts';

const CALLEE_LIMITS = { ...DEFAULT_LIMITS, maxRows: 1_000_000, maxBytes: 50_000_000 };
/** Each one reads every name, and against the wrong database every tool is missing. */
const MAX_SUGGESTIONS = 20;
const QUALIFIED = /^(\[(?:[^\]]|\]\])+\]|"(?:[^"]|"")+"|[^.]+)\.(.+)$/s;

function compileGrants(grants: NonNullable<ToolConfig['grants']>, report: Report): Grant[] {
  return Object.entries(grants).flatMap(([object, privileges]) => {
    const [, schema, name] = QUALIFIED.exec(object)?.map(unquote) ?? [];
    if (schema && name) return privileges.map((privilege) => ({ schema, name, privilege }));
    report(['grants', object], 'must be written as Schema.Name');
    return [];
  });
}

function compileTool(
  name: string,
  tool: ToolConfig,
  procedure: Procedure,
  engine: Engine,
  report: Report,
): Omit<Tool, 'limits'> {
  const { bindings, inputSchema } = compileInput(tool, procedure, report);
  const { output, outputSchema } = compileOutput(tool, procedure, { engine, bindings }, report);
  const { effect, scopes, confirm, audit } = tool;
  const properties = Object.keys(inputSchema.properties ?? {});
  for (const [index, argument] of audit.entries()) {
    if (tool.input === 'json' || properties.some((property) => property.toLowerCase() === argument.toLowerCase()))
      continue;
    report(['audit', index], `the tool has no argument ${argument}.${suggest(argument, properties)}`);
  }
  const definition = {
    name,
    description: tool.description ?? procedure.description ?? `Runs the ${procedure.kind} ${qualifiedName(procedure)}.`,
    inputSchema,
    ...(outputSchema && { outputSchema }),
    annotations: { readOnlyHint: effect === 'read', destructiveHint: effect === 'destructive' },
  };
  return {
    definition,
    procedure,
    effect,
    scopes,
    confirm,
    audit,
    ownRate: tool.limits?.callsPerMinute !== undefined,
    bindings,
    output,
    ...(tool.grants && { grants: compileGrants(tool.grants, report) }),
  };
}

/** A procedure as a provider calls it: with nothing hidden, and room for far more than an agent gets. */
export function compileCallee(name: string, procedure: Procedure, engine: Engine, grants?: Grant[]): Tool {
  return {
    ...compileTool(name, BARE_TOOL, procedure, engine, () => {}),
    limits: CALLEE_LIMITS,
    ...(grants && { grants }),
  };
}

/** The enabled tools, and every mismatch. A procedure that the lock marks with a problem costs only its own tool. */
export function compileEach(config: Config, lock: Lock): { tools: Tool[]; issues: Issue[] } {
  const issues: Issue[] = [];
  const tools: Tool[] = [];
  const listed = { procedure: lock.procedures, method: lock.methods ?? [] };
  const find = { procedure: procedureFinder(listed.procedure), method: procedureFinder(listed.method) };
  for (const [name, tool] of Object.entries(config.tools)) {
    const report: Report = (path, message) => issues.push({ path: ['tools', name, ...path], message });
    const key = tool.procedure ? 'procedure' : 'method';
    const procedure = find[key](tool[key]!);
    if (procedure && !procedure.problem) {
      const compiled = compileTool(name, tool, procedure, lock.engine, report);
      const callees = (procedure.calls ?? []).flatMap((called) => {
        const callee = find.procedure(called);
        if (!callee || callee.problem) report([key], `it calls ${called}, which the lock has no usable signature for`);
        return callee && !callee.problem ? [compileCallee(name, callee, lock.engine, compiled.grants)] : [];
      });
      const limits = { ...DEFAULT_LIMITS, ...config.limits, ...tool.limits };
      if (tool.enabled) tools.push({ ...compiled, limits, ...(key === 'method' && { callees }) });
    } else if (tool.enabled && !procedure) {
      const form = key === 'method' ? 'Class.method, list its file in "providers"' : 'Schema.Name';
      const hint =
        (issues.length < MAX_SUGGESTIONS && suggest(tool[key]!, listed[key].map(qualifiedName))) ||
        ` Write it as ${form}, and run "procgate scan" if it is new.`;
      report([key], `${tool[key]} is not in the lock.${hint}`);
    }
  }
  return { tools, issues };
}

/** Turns the config and the lock into the registry, or throws a `ConfigError`. */
export function compile(config: Config, lock: Lock): Registry {
  const { tools, issues } = compileEach(config, lock);
  if (issues.length > 0) throw new ConfigError(issues);
  const { callsPerMinute } = { ...DEFAULT_LIMITS, ...config.limits };
  return { name: config.name, callsPerMinute, engine: lock.engine, ...(config.auth && { auth: config.auth }), tools };
}
