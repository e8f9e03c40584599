import { text as readAll } from 'node:stream/consumers';
import { LOCK_FILE } from '../../shared/project/project-files.ts';
import { ProcgateError } from '../../shared/registry/errors.ts';
import { suggest } from '../../shared/registry/suggest.ts';
import type { Registry, Tool } from '../../shared/registry/tool.ts';
import { callerOf, type Caller, mayCall } from '../../shared/runtime/identity/caller.ts';
import type { Log } from '../../shared/runtime/log.ts';
import { claimsNeeded } from '../project/callers.ts';
import { callDirectly, requireObject } from '../project/calling.ts';
import { inventory } from '../project/inventory.ts';
import type { Project } from '../project/project.ts';
import { loadProviders } from '../project/providers.ts';
import { ShapeRecorder, whyNoRecording } from '../project/recording.ts';
import { parseClaims } from './claims.ts';
import { print, printJson, tell } from './output.ts';

export interface CallOptions {
  json?: boolean;
  recordShape?: boolean;
  claim?: string[];
  yes?: boolean;
}

/** An agent is not told that a disabled tool exists. Whoever has the project's files can be. */
function findTool(project: Project, registry: Registry, name: string): Tool {
  const tool = registry.tools.find(({ definition }) => definition.name === name);
  if (tool) return tool;
  const entries = inventory(project.readConfig().config, project.readLock());
  const entry = entries.find((candidate) => candidate.tool === name);
  if (!entry) {
    const names = entries.map((candidate) => candidate.tool);
    throw new ProcgateError(`Unknown tool: ${name}.${suggest(name, names)} "procgate list" shows the names.`);
  }
  throw new ProcgateError(
    entry.state === 'disabled'
      ? `${name} is disabled. Run: procgate enable ${name}`
      : `${name} cannot be called. ${entry.note}`,
  );
}

function requireRights(tool: Tool, caller: Caller | undefined, approved: boolean | undefined): void {
  const { name } = tool.definition;
  if (!mayCall(caller, tool)) {
    const claims = claimsNeeded(tool).map(([claim, value]) =>
      value ? `--claim '${claim}=${value}'` : `--claim ${claim}=…`,
    );
    throw new ProcgateError(`${name} needs a caller. Try it as one with ${claims.join(' ')}`);
  }
  if (tool.confirm && !approved)
    throw new ProcgateError(
      `A person has to approve each call of ${name}, and it did not run. Add --yes to approve this one.`,
    );
}

const logDetails: Log = ({ type, reference, message }) => {
  if (type === 'failure') tell(`${String(reference)}: ${String(message)}`);
};

function recorderFor(tool: Tool): ShapeRecorder {
  const obstacle = whyNoRecording(tool);
  if (obstacle) throw new ProcgateError(`${obstacle} It was not called.`);
  return new ShapeRecorder(tool);
}

export async function call(project: Project, name: string, given: string, options: CallOptions): Promise<void> {
  const registry = project.registry([name]);
  const tool = findTool(project, registry, name);
  const claims = parseClaims(options.claim);
  const caller = claims && callerOf(claims, registry.auth);
  requireRights(tool, caller, options.yes);
  const args = given === '-' ? await readAll(process.stdin) : given;
  requireObject(args);
  const recorder = options.recordShape ? recorderFor(tool) : undefined;
  const called = recorder
    ? findTool(project, project.readConfig().compile(recorder.withoutShape(project.readLock()), [name]), name)
    : tool;
  const { providers } = await loadProviders(project, registry, logDetails);
  const result = await project.withSource(async (source) => {
    await source.connect();
    return callDirectly(registry, called, args, {
      source: recorder?.watch(source) ?? source,
      providers,
      log: logDetails,
      caller,
    });
  }, tell);
  if (options.json) printJson(result);
  else if (result.structuredContent) printJson(result.structuredContent);
  else (result.isError ? tell : print)(result.content[0].text);
  if (result.isError) process.exitCode = 1;
  else if (recorder) {
    const lock = recorder.withShape(project.readLock());
    project.compile(undefined, lock);
    project.writeLock(lock);
    tell(
      recorder.sawResultSet
        ? `Recorded the shape in ${LOCK_FILE}, so ${name} now has an output schema.`
        : `The call returned no result set, so ${LOCK_FILE} now gives ${name} no columns. If other arguments return rows, record again with those.`,
    );
  }
}
