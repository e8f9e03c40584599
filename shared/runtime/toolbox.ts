import { needsCaller, type Registry, type Tool } from '../registry/tool.ts';
import { mayCall, type Caller } from './identity/caller.ts';

/** The tools, and who may see them. Finding one costs the same however many there are. */
export class Toolbox {
  readonly callsPerMinute: number;
  readonly #tools: Map<string, Tool>;
  /** Made on the first listing, so that a container that only calls never pays for it. */
  #listed: { open: string; guarded: { tool: Tool; json: string }[] } | undefined;

  constructor(registry: Registry) {
    this.#tools = new Map(registry.tools.map((tool) => [tool.definition.name, tool]));
    this.callsPerMinute = registry.callsPerMinute;
  }

  /** Whether or not the caller may use it. */
  find(name: string): Tool | undefined {
    return this.#tools.get(name);
  }

  /** The tools that everyone gets, and then those that this caller does. No caller's own list is kept. */
  listJson(caller: Caller | undefined): string {
    const { open, guarded } = (this.#listed ??= this.#prepare());
    const own = guarded.filter(({ tool }) => mayCall(caller, tool)).map(({ json }) => json);
    return `[${open}${open && own.length > 0 ? ',' : ''}${own.join(',')}]`;
  }

  #prepare(): { open: string; guarded: { tool: Tool; json: string }[] } {
    const all = [...this.#tools.values()].map((tool) => ({ tool, json: JSON.stringify(tool.definition) }));
    const open = all.filter(({ tool }) => !needsCaller(tool)).map(({ json }) => json);
    return { open: open.join(','), guarded: all.filter(({ tool }) => needsCaller(tool)) };
  }
}
