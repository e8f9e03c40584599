import { isDeepStrictEqual } from 'node:util';
import { compileEach } from '../../shared/registry/compile/index.ts';
import type { Config } from '../../shared/registry/config.ts';
import type { Lock } from '../../shared/registry/lock.ts';
import type { Registry } from '../../shared/registry/tool.ts';

/**
 * What can be taken from a change that cannot be loaded whole, so that a fault in one tool does not keep another
 * enabled, or its column shown. No tool is added, and no method gets a signature that the loaded code lacks.
 */
export function withSoundChanges(served: Registry, config: Config, lock: Lock): Registry {
  // A file that has lost its sign-in is not to be trusted with the rest.
  if ((served.auth && !config.auth) || lock.engine !== served.engine) return served;
  const { tools, issues } = compileEach(config, lock);
  const sound = new Map(tools.map((tool) => [tool.definition.name, tool]));
  for (const { path } of issues) sound.delete(String(path[1]));
  const kept = served.tools.filter(({ definition }) => config.tools[definition.name]?.enabled);
  return {
    ...served,
    tools: kept.map((old) => {
      const tool = sound.get(old.definition.name);
      return tool && (!tool.callees || isDeepStrictEqual(tool.procedure, old.procedure)) ? tool : old;
    }),
  };
}
