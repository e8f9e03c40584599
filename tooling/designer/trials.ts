import { z } from 'zod';
import { compileEach } from '../../shared/registry/compile/index.ts';
import { ConfigError, ProcgateError } from '../../shared/registry/errors.ts';
import type { Registry, Tool } from '../../shared/registry/tool.ts';
import { callerOf, mayCall } from '../../shared/runtime/identity/caller.ts';
import type { Log } from '../../shared/runtime/log.ts';
import type { Services } from '../../shared/runtime/services.ts';
import { claimsFrom, claimsNeeded } from '../project/callers.ts';
import { callDirectly, requireObject, type ToolResult } from '../project/calling.ts';
import { loadProviders } from '../project/providers.ts';
import { ShapeRecorder, whyNoRecording } from '../project/recording.ts';
import { sharingCalls } from '../server/recent-calls.ts';
import { compileDraft, draftSchema } from './drafts.ts';
import { rolledBack } from './rollback.ts';
import type { Workspace } from './workspace.ts';

/** Time for the call to say that it is late, and for the rollback. */
const ROLLBACK_MS = 3000;

export const trialSchema = z.object({
  draft: draftSchema,
  /** JSON text, so that a long number keeps its digits. */
  args: z.string(),
  claims: z.array(z.tuple([z.string(), z.string()])),
  commit: z.boolean(),
});

export interface Trial {
  result: ToolResult;
  /** On SQL Server, a procedure that has ended the transaction may have committed another, which leaves no trace. */
  ending: 'direct' | 'committed' | 'rolledBack' | 'doubtful';
  /** The result is not what an agent would get: see `Undone`. */
  disturbed: boolean;
  durationMs: number;
  /** What the log says of a failure. Agents are not told. */
  failure?: string;
  /** Names the shape, where it can be kept. */
  shape?: string;
}

/** Calls drafts, saved and enabled or not, through the handler that agents use. */
export class Trials {
  readonly #workspace: Workspace;
  readonly #log: Log;
  #shape: { id: string; recorder: ShapeRecorder } | undefined;

  constructor(workspace: Workspace) {
    this.#workspace = workspace;
    this.#log = sharingCalls(() => {}, workspace.project, 'designer');
  }

  #registryOf(draft: z.infer<typeof draftSchema>): Registry & { tools: [Tool] } {
    const snapshot = this.#workspace.read();
    const { tool, issues } = compileDraft(snapshot, draft);
    if (issues.length > 0) throw new ConfigError(issues);
    if (!tool) throw new ProcgateError(`${draft.tool} cannot be a tool. ${snapshot.entries.get(draft.tool)?.note}`);
    const { name, auth } = snapshot.file.config;
    return { name, auth, engine: snapshot.lock.engine, callsPerMinute: tool.limits.callsPerMinute, tools: [tool] };
  }

  async run({ draft, args, claims, commit }: z.infer<typeof trialSchema>): Promise<Trial> {
    const { project, source } = this.#workspace;
    const registry = this.#registryOf(draft);
    const [tool] = registry.tools;
    const caller = claims.length > 0 ? callerOf(claimsFrom(claims), registry.auth) : undefined;
    if (!mayCall(caller, tool)) {
      const needed = claimsNeeded(tool).map(([name, value]) => (value ? `${name} "${value}"` : name));
      throw new ProcgateError(`The tool did not run. Act as a caller who has ${needed.join(' and ')}.`);
    }
    requireObject(args);
    const { providers } = await loadProviders(project, registry, this.#log);
    const recorder = new ShapeRecorder(tool);
    const logged: Record<string, Record<string, unknown> | undefined> = {};
    const log: Log = (entry) => this.#log((logged[entry['type'] as string] = entry));
    const call = (on: Services['source']): Promise<ToolResult> =>
      callDirectly(registry, tool, args, { source: recorder.watch(on), providers, log, caller });

    const direct = commit || tool.effect === 'read';
    const deadline = Date.now() + tool.limits.timeoutSeconds * 1000 + ROLLBACK_MS;
    const {
      value: result,
      confirmed,
      disturbed,
    } = direct
      ? { value: await call(source), confirmed: true, disturbed: false }
      : await rolledBack(source, deadline, call);
    const { outcome, durationMs, reference } = logged['audit'] as {
      outcome: string;
      durationMs: number;
      reference: string;
    };
    // A result that an earlier recording refuses is the very one to record anew.
    const succeeded = outcome === 'ok' || outcome === 'undeliverable';
    const hasShape = succeeded && !whyNoRecording(tool) && recorder.sawResultSet;
    const undone = (confirmed && !disturbed) || registry.engine === 'postgres' ? 'rolledBack' : 'doubtful';
    this.#shape = hasShape ? { id: reference, recorder } : undefined;
    return {
      result,
      ending: !direct ? undone : commit && succeeded ? 'committed' : 'direct',
      disturbed,
      durationMs,
      failure: logged['failure']?.['message'] as string | undefined,
      shape: this.#shape?.id,
    };
  }

  async keepShape(id: string): Promise<void> {
    if (this.#shape?.id !== id)
      throw new ProcgateError('Only the shape of the latest result can be kept. Run the tool again.');
    const { file, lock } = this.#workspace.read();
    const recorded = this.#shape.recorder.withShape(lock);
    const known = new Set(compileEach(file.config, lock).issues.map(({ path }) => path.join('.')));
    const caused = compileEach(file.config, recorded).issues.filter(({ path }) => !known.has(path.join('.')));
    if (caused.length > 0) throw new ConfigError(caused);
    this.#workspace.project.writeLock(recorded);
    await this.#workspace.announce();
  }
}
