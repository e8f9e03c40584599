import { structuredPatch } from 'diff';

export interface DiffLine {
  kind: 'added' | 'removed' | 'same' | 'gap';
  /** In the new text, or for a removed line in the old. */
  number?: number;
  text: string;
}

export function diffOf(before: string, after: string, context = 3): DiffLine[] {
  const ended = (text: string): string => text && text.replaceAll('\r\n', '\n').replace(/\n?$/, '\n');
  const { hunks } = structuredPatch('', '', ended(before), ended(after), '', '', { context });
  return hunks.flatMap(({ oldStart, newStart, lines }, index): DiffLine[] => [
    ...(index > 0 ? [{ kind: 'gap' as const, text: '' }] : []),
    ...lines.map((line): DiffLine => {
      const text = line.slice(1);
      if (line.startsWith('-')) return { kind: 'removed', number: oldStart++, text };
      if (line.startsWith('+')) return { kind: 'added', number: newStart++, text };
      oldStart++;
      return { kind: 'same', number: newStart++, text };
    }),
  ]);
}
