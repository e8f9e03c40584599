import { isDeepStrictEqual } from 'node:util';
import { diffArrays } from 'diff';
import {
  isCollection,
  isMap,
  isNode,
  isPair,
  isScalar,
  isSeq,
  type Node,
  type Pair,
  type YAMLMap,
  type YAMLSeq,
} from 'yaml';
import { isObject } from '../../../shared/registry/values/json.ts';
import { blockLines, blockValue, flowPair, flowValue } from './spelling.ts';

// Edits are spliced into the text, at positions that the parser gives. Writing the document out again
// would keep the comments, but respace and refold lines that nobody touched.

type Data = Record<string, unknown>;
type Member = Pair<Node> | Node;

interface Splice {
  from: number;
  to: number;
  text: string;
}

/** The spaces, and perhaps comments, between a key's colon and its value. */
const BEFORE_VALUE = /^(?:\s|#[^\n]*\n)+(?=[^\s#])/;
/** After any blank lines: the spaces before and after its "# ", and the start of a setting if it holds one. */
const COMMENT_LINE = /(?: *\r?\n)*( *)#+ ?( *)(- |\S+:(?=\s))?[^\n]*\n/;

export function keyOf({ key }: Pair): string {
  return String(isScalar(key) ? key.value : key);
}

function startOf(member: Member): number {
  return (isPair(member) ? member.key : member).range![0];
}

function isBlock(node: unknown): node is YAMLMap<Node> | YAMLSeq<Node> {
  return isCollection(node) && !node.flow;
}

/** Before any comment or blank line that follows. */
function endOf(member: Member): number {
  const value = isPair(member) ? member.value : member;
  if (isBlock(value)) return endOf(value.items.at(-1)!);
  return (isNode(value) ? value : (member as Pair<Node>).key).range![1];
}

/** Collects the least changes to a YAML text that turn one value into another. The text ends with a line break. */
export class Splices {
  readonly #text: string;
  readonly #newline: string;
  readonly #splices: Splice[] = [];

  constructor(text: string, newline: string) {
    this.#text = text;
    this.#newline = newline;
  }

  replace(node: Node, text: string): void {
    this.#splices.push({ from: node.range![0], to: node.range![1], text });
  }

  /** A new key goes after those before it in `after`, or at the end in a flow map. */
  changeMap(map: YAMLMap<Node>, before: Data, after: Data): void {
    const kept = new Map(
      map.items
        .filter((pair) => Object.hasOwn(after, keyOf(pair)) || !Object.hasOwn(before, keyOf(pair)))
        .map((pair) => [keyOf(pair), pair]),
    );
    const added = new Map<Member, [string, unknown][]>();
    let latest: Member | undefined;
    for (const [key, value] of Object.entries(after)) {
      const pair = kept.get(key);
      if (pair && (!latest || startOf(pair) > startOf(latest))) latest = pair;
      const anchor = latest ?? map.items.at(-1)!;
      if (Object.hasOwn(before, key) && isDeepStrictEqual(before[key], value)) continue;
      if (pair) this.#changePair(pair, before[key], value, Boolean(map.flow));
      else
        added
          .set(anchor, added.get(anchor) ?? [])
          .get(anchor)!
          .push([key, value]);
    }
    const stays = new Set<Member>(kept.values());
    if (map.flow) return this.#changeFlow(map, stays, [...added.values()].flat().map(flowPair));
    for (const pair of map.items) if (!stays.has(pair)) this.#removeLines(pair);
    for (const [pair, entries] of added) this.#addLines(pair, blockLines(Object.fromEntries(entries)));
  }

  #changeFlowList(list: YAMLSeq<Node>, before: unknown[], after: unknown[]): void {
    let matched = 0;
    const stays = new Set<Member>(
      list.items.filter(
        (_, index) => matched < after.length && isDeepStrictEqual(before[index], after[matched]) && ++matched,
      ),
    );
    this.#changeFlow(list, stays, after.slice(matched).map(flowValue));
  }

  #changeList(list: YAMLSeq<Node>, before: unknown[], after: unknown[]): void {
    if (list.flow) return this.#changeFlowList(list, before, after);
    let next = 0;
    for (const { added, removed, count, value } of diffArrays(before, after, { comparator: isDeepStrictEqual })) {
      if (removed) for (const item of list.items.slice(next, next + count)) this.#removeLines(item);
      if (!added) {
        next += count;
        continue;
      }
      const lines = value.map((item) => `- ${flowValue(item)}`);
      if (next > 0) this.#addLines(list.items[next - 1]!, lines);
      else this.#insert(this.#lineStart(list.items[0]!), this.#indentOf(list.items[0]!), lines);
    }
  }

  #changePair(pair: Pair<Node>, before: unknown, after: unknown, inFlow: boolean): void {
    const { value } = pair;
    // An empty block would be null, and an empty flow collection has nothing worth keeping.
    const keepsShape = isCollection(value) && value.items.length > 0 && Object.keys(after ?? {}).length > 0;
    if (keepsShape && isMap(value) && isObject(after))
      return this.changeMap(value as YAMLMap<Node>, before as Data, after);
    if (keepsShape && isSeq(value) && Array.isArray(after))
      return this.#changeList(value as YAMLSeq<Node>, before as unknown[], after);
    const from = this.#text.indexOf(':', pair.key.range![1]) + 1;
    const written = this.#text.slice(from, isBlock(value) ? from : endOf(pair)).trimEnd();
    const asBlock = !inFlow && isObject(after) && Object.keys(after).length > 0;
    const gap = BEFORE_VALUE.exec(written)?.[0] ?? ' ';
    const text = asBlock ? gap.trimEnd() : gap + (inFlow ? flowValue(after) : blockValue(after));
    const headerComment = /^ *[|>][^#\n]*?( +#.*)/.exec(written)?.[1] ?? '';
    this.#splices.push({ from, to: from + written.length, text: text + headerComment });
    if (isBlock(value)) for (const member of value.items) this.#removeLines(member);
    if (asBlock)
      this.#addLines(
        pair,
        blockLines(after).map((line) => `  ${line}`),
      );
  }

  #changeFlow(collection: YAMLMap<Node> | YAMLSeq<Node>, stays: Set<Member>, added: string[]): void {
    const members: Member[] = collection.items;
    // Where none stays, the first gives its place to what is added.
    const last = Math.max(
      0,
      members.findLastIndex((member) => stays.has(member)),
    );
    for (const [index, member] of members.entries()) {
      const [from, to] = [startOf(member), endOf(member)];
      if (index === last) {
        const text = [...(stays.has(member) ? [''] : []), ...added].join(', ');
        this.#splices.push({ from: stays.has(member) ? to : from, to, text });
      } else if (!stays.has(member)) {
        this.#splices.push({ from, to, text: '' });
        if (index < last) this.#removeComma(to, startOf(members[index + 1]!));
        else this.#removeComma(endOf(members[index - 1]!), from);
      }
    }
  }

  #removeComma(from: number, to: number): void {
    const gap = this.#text.slice(from, to);
    this.#splices.push({ from, to, text: gap.includes('#') ? gap.replace(/^((?:\s|#.*\n)*),/, '$1') : '' });
  }

  #lineStart(member: Member): number {
    return this.#text.lastIndexOf('\n', startOf(member) - 1) + 1;
  }

  #lineEnd(member: Member): number {
    return this.#text.indexOf('\n', endOf(member) - 1) + 1;
  }

  #removeLines(member: Member): void {
    this.#splices.push({ from: this.#lineStart(member), to: this.#lineEnd(member), text: '' });
  }

  #indentOf(member: Member): string {
    return /^ */.exec(this.#text.slice(this.#lineStart(member), startOf(member)))![0];
  }

  #insert(at: number, indent: string, lines: string[]): void {
    this.#splices.push({ from: at, to: at, text: lines.map((line) => indent + line + this.#newline).join('') });
  }

  /** Below the member's own settings that are commented out, which must still be its own when they come back. */
  #addLines(after: Member, lines: string[]): void {
    const indent = this.#indentOf(after);
    let at = this.#lineEnd(after);
    const comments = new RegExp(COMMENT_LINE.source, 'gy');
    comments.lastIndex = at;
    for (const { 0: comment, 1: before = '', 2: within = '', 3: setting, index } of this.#text.matchAll(comments)) {
      const isOwn = before.length + (setting ? within.length : 0) > indent.length;
      if (isOwn) at = index + comment.length;
      else if (setting) break;
    }
    this.#insert(at, indent, lines);
  }

  apply(): string {
    let [result, position] = ['', 0];
    for (const { from, to, text } of this.#splices.toSorted((a, b) => a.from - b.from || a.to - b.to)) {
      result += this.#text.slice(position, from) + text;
      position = to;
    }
    return result + this.#text.slice(position);
  }
}
