import {
  isMap,
  isNode,
  isPair,
  isScalar,
  isSeq,
  LineCounter,
  parseDocument,
  visit,
  type Document,
  type YAMLMap,
} from 'yaml';
import { compile } from '../registry/compile/index.ts';
import { parseConfig, SpelledNumber, type Config } from '../registry/config.ts';
import { ConfigError, messageOf, ProcgateError, type Issue, type Path } from '../registry/errors.ts';
import type { Lock } from '../registry/lock.ts';
import type { Registry } from '../registry/tool.ts';
import { plainDecimal, survivesDouble } from '../registry/values/decimal.ts';

export const CONFIG_FILE = 'procgate.yaml';

/** What an editor does not show, and the parser does not name. */
const UNSEEN: [RegExp, string][] = [
  [/\u00a0/, '. The line has a no-break space, as text from a web page may: type a plain one.'],
  [/\r./, '. Its lines end in CR alone: save it with LF or CRLF.'],
];

function keyOf(node: unknown): string[] {
  return isPair(node) && isScalar(node.key) ? [String(node.key.value)] : [];
}

/** YAML would round 9007199254740993, and make 7 of 007. A parameter's values keep their spelling, and elsewhere rounding is refused. */
function keepSpellings(document: Document): void {
  visit(document, {
    Scalar(role, node, ancestors) {
      const { value, source = '' } = node;
      if (role === 'key' || typeof value !== 'number' || String(value) === source || plainDecimal(source) === undefined)
        return;
      const path = ancestors.flatMap(keyOf);
      const direct =
        path.length === 5 &&
        path[2] === 'parameters' &&
        (path[4] === 'enum' || (role === 'value' && ['value', 'const'].includes(path[4]!)));
      if (direct) node.value = new SpelledNumber(source);
      else if (!survivesDouble(source))
        throw new ConfigError([{ path, message: `${source} has more digits than a number can hold here` }]);
    },
  });
}

/** The text of procgate.yaml, with what it means. Every error that concerns it names its line. */
export class ConfigFile {
  readonly text: string;
  readonly document: Document;
  readonly config: Config;
  readonly #lines = new LineCounter();

  constructor(text: string) {
    this.text = text;
    this.document = parseDocument(text, {
      lineCounter: this.#lines,
      prettyErrors: false,
      merge: true,
      // The library's check takes time by the square of the number of tools.
      uniqueKeys: false,
      logLevel: 'error',
    });
    const [error] = [...this.document.errors, ...this.document.warnings];
    if (error) this.#refuseAt(error.pos[0], error.message);
    visit(this.document, { Map: (_, map) => this.#requireUniqueKeys(map) });
    this.locating(() => keepSpellings(this.document));
    this.config = this.locating(() => parseConfig(this.#data()));
  }

  #refuseAt(offset: number, message: string): never {
    const { line } = this.#lines.linePos(offset);
    const text = this.text.split('\n')[line - 1] ?? '';
    const hint = UNSEEN.find(([pattern]) => pattern.test(text))?.[1] ?? '';
    throw new ProcgateError(`${CONFIG_FILE}:${line}: ${message}${hint}`);
  }

  #requireUniqueKeys({ items }: YAMLMap): void {
    const seen = new Set<unknown>();
    for (const key of items.map((pair) => pair.key).filter(isScalar)) {
      // Each << has a symbol of its own.
      const name = typeof key.value === 'symbol' ? key.value : String(key.value);
      if (seen.has(name)) this.#refuseAt(key.range![0], `Map keys must be unique, and "${key.source}" comes twice`);
      seen.add(name);
    }
  }

  #data(): unknown {
    try {
      const data: unknown = this.document.toJS({ maxAliasCount: 100_000 }) ?? {};
      // Refuses an alias that contains itself.
      JSON.stringify(data);
      return data;
    } catch (error) {
      throw new ProcgateError(`${CONFIG_FILE}: ${messageOf(error).split('\n')[0]}`);
    }
  }

  /** Runs a step that may find fault with the config, and gives each fault its line. */
  locating<T>(step: () => T): T {
    try {
      return step();
    } catch (error) {
      if (!(error instanceof ConfigError)) throw error;
      const lines = error.issues.map(
        ({ path, message }) => `${CONFIG_FILE}:${this.#lineOf(path)}: ${path.join('.') || 'the file'}: ${message}`,
      );
      throw new ProcgateError(lines.join('\n'), { cause: error });
    }
  }

  refuse(issues: Issue[]): never {
    return this.locating(() => {
      throw new ConfigError(issues);
    });
  }

  /** With `names`, the other tools are left out, and their faults go unseen. */
  compile(lock: Lock, names?: Iterable<string>): Registry {
    const wanted = names && new Set(names);
    const tools = Object.entries(this.config.tools).filter(([name]) => wanted?.has(name) ?? true);
    return this.locating(() => compile({ ...this.config, tools: Object.fromEntries(tools) }, lock));
  }

  /** The line of the key at a path, or of the nearest one above it that exists. */
  #lineOf(path: Path): number {
    let node: unknown = this.document.contents;
    let offset = 0;
    for (const step of path) {
      const pair = isMap(node)
        ? node.items.find(({ key }) => isScalar(key) && String(key.value) === String(step))
        : undefined;
      node = isSeq(node) ? node.items[Number(step)] : pair?.value;
      const place = pair?.key ?? node;
      if (isNode(place)) offset = place.range?.[0] ?? offset;
    }
    return this.#lines.linePos(offset).line;
  }
}
