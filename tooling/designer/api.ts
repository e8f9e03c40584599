import { fileURLToPath } from 'node:url';
import { z } from 'zod';
import type { Engine } from '../../shared/registry/lock.ts';
import { readRecentCalls, type RecentCall } from '../server/recent-calls.ts';
import { catalog, sourceText, toolDetails, type CatalogRow, type ToolDetails } from './catalog.ts';
import { Comparisons, type Comparison } from './comparisons.ts';
import { draftSchema, type Draft } from './drafts.ts';
import { preview, type Preview } from './preview.ts';
import { editSchema, plan, save, type Edit, type Plan } from './saving.ts';
import { trialSchema, Trials, type Trial } from './trials.ts';
import type { Workspace } from './workspace.ts';

export interface About {
  name: string;
  folder: string;
  engine: Engine;
  issuer: string | undefined;
  /** Where the tools are served, if this process serves them. */
  mcpUrl: string | undefined;
  /** What starts `procgate stdio` from any folder, with nothing on the PATH. */
  stdio: { command: string; args: string[] };
}

/** All that the page can ask of the server. */
export interface Operations {
  revision(input: null): string;
  about(input: null): About;
  catalog(input: null): CatalogRow[];
  tool(name: string): ToolDetails;
  source(procedure: string): Promise<string | null>;
  preview(draft: Draft): Preview;
  plan(edit: Edit): Plan;
  save(input: { edit: Edit; revision: string }): Promise<void>;
  try(input: z.infer<typeof trialSchema>): Promise<Trial>;
  keepShape(id: string): Promise<void>;
  compare(again: boolean): Promise<Comparison>;
  adoptScan(scannedAt: number): Promise<void>;
  calls(input: null): RecentCall[];
}

export type Input<Name extends keyof Operations> = Parameters<Operations[Name]>[0];
export type Api = { [Name in keyof Operations]: [input: z.ZodType<Input<Name>>, run: Operations[Name]] };

function about(workspace: Workspace, mcpUrl: string | undefined): About {
  const { file, lock } = workspace.read();
  const { folder } = workspace.project;
  const cli = fileURLToPath(new URL('../cli/main.js', import.meta.url));
  const stdio = { command: process.execPath, args: [cli, '--project', folder, 'stdio'] };
  return { name: file.config.name, folder, engine: lock.engine, issuer: file.config.auth?.issuer, mcpUrl, stdio };
}

export function createApi(workspace: Workspace, mcpUrl: string | undefined): Api {
  const [trials, comparisons] = [new Trials(workspace), new Comparisons(workspace)];
  return {
    revision: [z.null(), () => workspace.revision],
    about: [z.null(), () => about(workspace, mcpUrl)],
    catalog: [z.null(), () => catalog(workspace.read())],
    tool: [z.string(), (name) => toolDetails(workspace.read(), name)],
    source: [z.string(), (name) => sourceText(workspace, name)],
    preview: [draftSchema, (draft) => preview(workspace.read(), draft)],
    plan: [editSchema, (edit) => plan(workspace.read(), edit)],
    save: [
      z.object({ edit: editSchema, revision: z.string() }),
      ({ edit, revision }) => save(workspace, edit, revision),
    ],
    try: [trialSchema, (trial) => trials.run(trial)],
    keepShape: [z.string(), (id) => trials.keepShape(id)],
    compare: [z.boolean(), (again) => comparisons.compare(again)],
    adoptScan: [z.number(), (scannedAt) => comparisons.adopt(scannedAt)],
    calls: [z.null(), () => readRecentCalls(workspace.project)],
  };
}
