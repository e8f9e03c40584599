import { idlePatterns, listsTool } from '../../shared/registry/compile/tenant.ts';
import type { Config } from '../../shared/registry/config.ts';
import type { Tool } from '../../shared/registry/tool.ts';
import { compileDraft, type Draft } from './drafts.ts';
import { argumentsOf, shownNames, unknownNamesFreed } from './exposed.ts';
import type { Snapshot } from './workspace.ts';

// What an edit does that its diff does not show.

export function idleTenantPatterns({ tools, tenants }: Config): string[] {
  const enabled = Object.keys(tools).filter((name) => tools[name]!.enabled);
  return Object.entries(tenants).flatMap(([tenant, { tools: patterns }]) =>
    idlePatterns(patterns, enabled).map(
      (pattern) =>
        `The tenant ${tenant} lists "${pattern}", which matches no enabled tool, so a deploy will be refused.`,
    ),
  );
}

export function draftRemarks(snapshot: Snapshot, after: Config, draft: Draft): string[] {
  const tenants = Object.entries(after.tenants).flatMap(([tenant, { tools }]) => {
    const [had, has] = [
      listsTool(snapshot.file.config.tenants[tenant]!.tools, draft.tool),
      listsTool(tools, draft.name),
    ];
    return had === has ? [] : [`Under its new name, the tenant ${tenant} ${has ? 'gets' : 'loses'} this tool.`];
  });
  const [old, current] = [{ ...draft, settings: draft.base }, draft].map((each) => compileDraft(snapshot, each).tool);
  if (!old || !current) return tenants;
  const gained = (namesOf: (tool: Tool) => string[]): string[] => {
    const had = new Set(namesOf(old));
    return namesOf(current).filter((name) => !had.has(name));
  };
  const [known, given] = [gained(shownNames), gained((tool) => argumentsOf(tool).map(([name]) => name))];
  const seen = [...known, ...unknownNamesFreed(old, current)];
  return [
    ...(seen.length > 0 ? [`Agents can then see ${seen.join(', ')}.`] : []),
    ...(given.length > 0 ? [`Agents can then set ${given.join(', ')}.`] : []),
    ...tenants,
  ];
}
