import { estimateTokenCount } from 'tokenx';
import type { Issue } from '../../shared/registry/errors.ts';
import type { ToolDefinition } from '../../shared/registry/tool.ts';
import { claimsNeeded } from '../project/callers.ts';
import { adviceFor, type Advice } from './advice.ts';
import { compileDraft, type Draft } from './drafts.ts';
import type { Snapshot } from './workspace.ts';

export interface Preview {
  issues: Issue[];
  /** Absent if the issues leave nothing to compile. */
  seen?: { definition: ToolDefinition; tokens: number; advice: Advice[]; claims: [name: string, value: string][] };
}

/** What an agent would see of a draft. */
export function preview(snapshot: Snapshot, draft: Draft): Preview {
  const { tool, issues } = compileDraft(snapshot, draft);
  if (!tool) return { issues };
  const { definition } = tool;
  const tokens = estimateTokenCount(JSON.stringify(definition));
  const others = [...snapshot.entries.values()].filter(
    ({ state, tool: name }) => state === 'enabled' && name !== draft.tool,
  );
  const advice = adviceFor({ tool, settings: draft.settings, tokens, enabledTools: others.length + 1 });
  return { issues, seen: { definition, tokens, advice, claims: claimsNeeded(tool) } };
}
