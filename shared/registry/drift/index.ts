import { procedureFinder } from '../compile/find.ts';
import { compileEach } from '../compile/index.ts';
import type { Config } from '../config.ts';
import type { Issue } from '../errors.ts';
import { groupBy } from '../group-by.ts';
import { routinesOf, type Lock, type Procedure } from '../lock.ts';
import { qualifiedName } from '../qualified-name.ts';
import type { Tool } from '../tool.ts';
import { differences } from './differences.ts';
import { exposures, hiddenRenames } from './exposure.ts';
import { breaks, widens } from './impact.ts';

export interface Drift {
  procedure: string;
  change: string;
  /** Enabled tools that it breaks while they run on the old lock. */
  breaks: string[];
  /** Enabled tools through which agents can send or see more, on the new one. */
  widens: string[];
}

function byName(lock: Lock): Map<string, Procedure> {
  return new Map(routinesOf(lock).map((procedure) => [qualifiedName(procedure), procedure]));
}

/** The config less the tools whose procedure is the same in both locks, which need not be compiled to be compared. */
function concerned(config: Config, lock: Lock, scanned: Lock): Config {
  const [before, after] = [procedureFinder(lock.procedures), procedureFinder(scanned.procedures)];
  const tools = Object.entries(config.tools).filter(
    ([, { procedure }]) => !procedure || JSON.stringify(before(procedure)) !== JSON.stringify(after(procedure)),
  );
  return { ...config, tools: Object.fromEntries(tools) };
}

/** A scan's procedures, with each recorded shape kept where the server still cannot tell one. */
export function keepRecordedShapes(scanned: Procedure[], previous: Lock | undefined): Procedure[] {
  const known = previous ? byName(previous) : undefined;
  return scanned.map((procedure) => {
    const { recorded, columns } = known?.get(qualifiedName(procedure)) ?? {};
    return recorded && !procedure.columns ? { ...procedure, columns, recorded } : procedure;
  });
}

/** Each way in which a new scan differs from the lock, with what that does to the enabled tools. */
export function findDrift(config: Config, lock: Lock, scanned: Lock): Drift[] {
  const [before, after] = [byName(lock), byName(scanned)];
  const some = concerned(config, lock, scanned);
  const [old, current] = [compileEach(some, lock), compileEach(some, scanned)];
  const [oldTools, newTools] = [old, current].map(({ tools }) =>
    groupBy(
      tools.flatMap((tool) => [tool, ...(tool.callees ?? [])]),
      (tool) => qualifiedName(tool.procedure),
    ),
  );
  const facingAgents = new Set(current.tools);
  const issues = groupBy(current.issues, ({ path }) => path[1]);
  const nameOf = (tool: Tool): string => tool.definition.name;

  return [...new Set([...before.keys(), ...after.keys()])].flatMap((procedure) => {
    const [running, coming] = [oldTools!.get(procedure) ?? [], newTools!.get(procedure) ?? []];
    const found = [...differences(before.get(procedure), after.get(procedure))].map((difference) => ({
      procedure,
      change: difference.text,
      breaks: running.filter((tool) => breaks(difference, tool, lock.engine)).map(nameOf),
      widens: coming.filter((tool) => facingAgents.has(tool) && widens(difference, tool)).map(nameOf),
    }));
    const exposed = running.flatMap((tool) =>
      exposures(tool, after.get(procedure)).map((change) => ({
        procedure,
        change,
        breaks: [nameOf(tool)],
        widens: [nameOf(tool)],
      })),
    );
    const misfit = (tool: string, { path, message }: Issue): Drift => ({
      procedure,
      change: `no longer fits ${path.join('.')}: ${message}`,
      breaks: [tool],
      widens: [],
    });
    const misfits =
      after.has(procedure) && found.length > 0
        ? running.map(nameOf).flatMap((tool) => (issues.get(tool) ?? []).map((issue) => misfit(tool, issue)))
        : [];
    return [...found, ...exposed, ...misfits];
  });
}

/** What a new lock would show that the config means to hide. A disabled tool counts, since enabling it compares nothing. */
export function findHiddenRenames(config: Config, lock: Lock, scanned: Lock): string[] {
  const after = byName(scanned);
  const tools = Object.fromEntries(
    Object.entries(concerned(config, lock, scanned).tools).map(([name, tool]) => [name, { ...tool, enabled: true }]),
  );
  return compileEach({ ...config, tools }, lock).tools.flatMap((tool) => {
    const procedure = qualifiedName(tool.procedure);
    return hiddenRenames(tool, after.get(procedure)).map(
      (change) => `tools.${tool.definition.name}.columns: in ${procedure}, ${change}.`,
    );
  });
}

/** A tool that hides a column by name, in a result that the server does not describe. */
export interface Unverified {
  tool: string;
  procedure: string;
  shape: 'recorded' | 'unknown';
}

/** The tools in which a scan cannot see that a hidden column was renamed. With `otherColumns: hidden`, a new name stays in. */
export function findUnverified(tools: Tool[], scanned: Lock): Unverified[] {
  const after = byName(scanned);
  return tools.flatMap(({ definition, procedure: known, output }): Unverified[] => {
    const procedure = qualifiedName(known);
    const now = after.get(procedure);
    if (!now || now.kind === 'method' || (now.columns && !now.recorded)) return [];
    if (output.hidden.length === 0 || output.only) return [];
    return [{ tool: definition.name, procedure, shape: now.recorded ? 'recorded' : 'unknown' }];
  });
}
