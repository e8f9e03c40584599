import type { TenantConfig } from '../config-deploy.ts';
import type { Auth, Config, Limits } from '../config.ts';
import { ConfigError } from '../errors.ts';
import { matchesGlob } from '../glob.ts';
import { suggest } from '../suggest.ts';
import type { Registry, Tool } from '../tool.ts';

/** A tenant's limit replaces the project's. Where the tool has one of its own too, the lower holds. */
function withLimits(tool: Tool, own: Partial<Limits> | undefined, ofTenant: Partial<Limits> = {}): Tool {
  const limits = { ...tool.limits };
  for (const [key, value] of Object.entries(ofTenant) as [keyof Limits, number][])
    limits[key] = Math.min(value, own?.[key] ?? Infinity);
  return { ...tool, limits };
}

function settingsOf({ tenants }: Config, name: string): TenantConfig {
  if (Object.hasOwn(tenants, name)) return tenants[name]!;
  const message = `there is no tenant "${name}".${suggest(name, Object.keys(tenants))}`;
  throw new ConfigError([{ path: ['tenants'], message }]);
}

/** A tenant with no list has every tool. */
export function listsTool(patterns: string[] = ['*'], tool: string): boolean {
  return patterns.some((pattern) => matchesGlob(pattern, tool));
}

export function idlePatterns(patterns: string[] = [], tools: string[]): string[] {
  return patterns.filter((pattern) => pattern !== '*' && !tools.some((tool) => matchesGlob(pattern, tool)));
}

/**
 * The project's registry as one tenant has it. A tenant can take tools away, and never add one.
 * It has no `auth` where the deploy is to make a Cognito pool.
 */
export function narrowToTenant(registry: Registry, config: Config, name: string): Registry {
  const { tools: patterns, limits, auth, cognito } = settingsOf(config, name);
  const names = registry.tools.map((tool) => tool.definition.name);
  const idle = idlePatterns(patterns, names);
  if (idle.length > 0) {
    throw new ConfigError(
      idle.map((pattern) => ({
        path: ['tenants', name, 'tools'],
        message: `"${pattern}" matches no enabled tool.${suggest(pattern, names)}`,
      })),
    );
  }
  const kept = registry.tools.filter(({ definition }) => listsTool(patterns, definition.name));
  return {
    ...registry,
    auth: !cognito && (auth ?? config.auth) ? ({ ...config.auth, ...auth } as Auth) : undefined,
    callsPerMinute: limits?.callsPerMinute ?? registry.callsPerMinute,
    tools: kept.map((tool) => withLimits(tool, config.tools[tool.definition.name]!.limits, limits)),
  };
}
