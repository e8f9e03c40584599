import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import path from 'node:path';
import { writeText } from '../../shared/project/files.ts';
import type { Status } from '../../shared/runtime/audit.ts';
import type { Log } from '../../shared/runtime/log.ts';
import type { Project } from '../project/project.ts';

// Each local process keeps its last calls in a file of its own, so that the Designer shows them all.
// The Designer makes the folder: until someone has opened it, nothing is written.

const MAX_RECENT_CALLS = 200;
const SHARE_AFTER_MS = 250;
const FOLDER = 'calls';

export type Channel = 'http' | 'stdio' | 'designer';

/** An audit line, which holds no result and only the arguments that the tool's `audit` names. */
export interface RecentCall {
  at: number;
  via: Channel;
  tool: string;
  caller: string | null;
  outcome: Status;
  durationMs: number;
  rows: number;
  reference: string;
  arguments?: Record<string, string>;
  /** What the log says of a failure. */
  failure?: string;
}

/** The same log, with its calls shared too. */
export function sharingCalls(log: Log, project: Project, via: Channel): Log {
  const file = path.join(project.stateFolder, FOLDER, `${process.pid}-${via}.json`);
  const calls: RecentCall[] = [];
  let failure: Record<string, unknown> | undefined;
  let timer: NodeJS.Timeout | undefined;
  const share = (): void => {
    timer = undefined;
    try {
      if (existsSync(path.dirname(file))) writeText(file, JSON.stringify(calls));
    } catch {
      // A folder that cannot be written to is no reason to stop serving.
    }
  };
  return (entry) => {
    log(entry);
    if (entry['type'] === 'failure') failure = entry;
    if (entry['type'] !== 'audit') return;
    const { tool, caller, outcome, durationMs, rows, reference, arguments: args } = entry as unknown as RecentCall;
    const why = failure?.['reference'] === reference ? String(failure['message']) : undefined;
    const at = Date.now();
    calls.push({ at, via, tool, caller, outcome, durationMs, rows, reference, arguments: args, failure: why });
    if (calls.length > MAX_RECENT_CALLS) calls.shift();
    timer ??= setTimeout(share, SHARE_AFTER_MS);
  };
}

/** The newest first. Files whose calls have all been pushed out are removed. */
export function readRecentCalls(project: Project): RecentCall[] {
  const folder = path.join(project.ensureStateFolder(), FOLDER);
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const files = readdirSync(folder)
    .filter((name) => name.endsWith('.json'))
    .map((name) => path.join(folder, name))
    .map((file) => ({ file, calls: JSON.parse(readFileSync(file, 'utf8')) as RecentCall[] }));
  const newest = files
    .flatMap(({ calls }) => calls.toReversed())
    .toSorted((a, b) => b.at - a.at)
    .slice(0, MAX_RECENT_CALLS);
  for (const { file, calls } of files) if (!newest.includes(calls.at(-1)!)) rmSync(file, { force: true });
  return newest;
}
