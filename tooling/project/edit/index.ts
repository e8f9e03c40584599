import { isDeepStrictEqual } from 'node:util';
import { isMap, isScalar, isSeq, type Node, type YAMLMap } from 'yaml';
import { CONFIG_FILE, ConfigFile } from '../../../shared/project/config-file.ts';
import { ConfigError, ProcgateError } from '../../../shared/registry/errors.ts';
import type { Lock } from '../../../shared/registry/lock.ts';
import type { Settings } from './settings.ts';
import { flowValue } from './spelling.ts';
import { keyOf, Splices } from './splices.ts';

/** The config as it is written, with no defaults filled in. */
interface Written {
  [key: string]: unknown;
  tools?: Record<string, Settings> | null;
}

/** Where a new key goes among those that a tool has. */
const KEY_ORDER = 'procedure method enabled description effect scopes confirm input output'.split(' ');

const written = new WeakMap<ConfigFile, Written>();

function writtenIn(file: ConfigFile): Written {
  // The file has been read once already, within the limit on aliases.
  if (!written.has(file)) written.set(file, file.document.toJS({ maxAliasCount: -1 }) as Written);
  return written.get(file)!;
}

export function settingsOf(file: ConfigFile, tool: string): Settings | undefined {
  return Object.hasOwn(file.config.tools, tool) ? writtenIn(file).tools![tool] : undefined;
}

function inKeyOrder(settings: Settings): Settings {
  const rank = (key: string): number => (KEY_ORDER.includes(key) ? KEY_ORDER.indexOf(key) : KEY_ORDER.length);
  return Object.fromEntries(Object.entries(settings).toSorted(([a], [b]) => rank(a) - rank(b)));
}

function spliced(file: ConfigFile, splice: (splices: Splices, root: YAMLMap<Node>) => void): ConfigFile {
  const newline = file.text.includes('\r\n') ? '\r\n' : '\n';
  const ending = file.text.endsWith('\n') ? '' : newline;
  const splices = new Splices(file.text + ending, newline);
  splice(splices, file.document.contents as YAMLMap<Node>);
  const text = splices.apply();
  return new ConfigFile(text.slice(0, text.length - ending.length));
}

function notSafely(): ProcgateError {
  return new ProcgateError(
    `${CONFIG_FILE} cannot be edited safely here, probably because tools share their settings through an alias. Change it by hand.`,
  );
}

/** The config with these tools added or changed. Every other byte stays as it is. */
export function withTools(file: ConfigFile, tools: Map<string, Settings>): ConfigFile {
  if (tools.size === 0) return file;
  const before = writtenIn(file);
  const changed = Object.fromEntries([...tools].map(([name, settings]) => [name, inKeyOrder(settings)]));
  const after = { ...before, tools: { ...before.tools, ...changed } };
  let edited: ConfigFile;
  try {
    edited = spliced(file, (splices, root) => splices.changeMap(root, before, after));
  } catch (error) {
    throw (error as Error).cause instanceof ConfigError ? error : notSafely();
  }
  // An anchor would carry the edit to other tools.
  if (!isDeepStrictEqual(writtenIn(edited), after)) throw notSafely();
  return edited;
}

/** The tool keeps its place and its comments, and the tenants that name it keep it. */
export function withToolRenamed(file: ConfigFile, from: string, to: string): ConfigFile {
  const [tools, tenants] = [file.document.get('tools'), file.document.get('tenants')];
  const pair = isMap(tools) ? (tools as YAMLMap<Node>).items.find((item) => keyOf(item) === from) : undefined;
  if (!pair) throw notSafely();
  const lists = isMap(tenants) ? tenants.items.map(({ value }) => isMap(value) && value.get('tools')) : [];
  const mentions = lists.flatMap((list) => (isSeq(list) ? list.items.filter(isScalar) : []));
  return spliced(file, (splices) => {
    for (const node of [pair.key, ...mentions.filter(({ value }) => value === from)])
      splices.replace(node, flowValue(to));
  });
}

/** Refuses an edit that leaves these tools at odds with the lock. Other tools' faults are no reason to, as they may be mended next. */
export function requireFit(file: ConfigFile, names: Iterable<string>, lock: Lock): void {
  file.compile(lock, names);
}
