import { TagsInput, Textarea, TextInput, type TextareaProps, type TextInputProps } from '@mantine/core';
import { useState, type ReactNode } from 'react';
import { survivesDouble } from '../../../../shared/registry/values/decimal.ts';
import { useEditing } from './editing.ts';

// Inputs that are bound to a path in the draft. An empty one removes its key.

interface Bound {
  path: string[];
}

/** A number that would be rounded stays text, for the server to take exactly or refuse. */
export function numberOrText(text: string): number | string {
  return survivesDouble(text.trim()) ? Number(text) : text;
}

export function textOf(value: unknown): string {
  return typeof value === 'string' ? value : (JSON.stringify(value) ?? '');
}

export function TextSetting({ path, ...props }: Bound & TextareaProps): ReactNode {
  const { get, set, issueAt } = useEditing();
  return (
    <Textarea
      autosize
      value={textOf(get(path))}
      error={issueAt(path)}
      onChange={({ target }) => set(path, target.value || undefined)}
      {...props}
    />
  );
}

/** Keeps what was typed while it means the same, or "1." could never become "1.5". */
export function ParsedSetting({
  path,
  parse,
  ...props
}: Bound & TextInputProps & { parse: (text: string) => unknown }): ReactNode {
  const { get, set, issueAt } = useEditing();
  const [typed, setTyped] = useState('');
  const value = get(path);
  const change = (text: string): void => {
    setTyped(text);
    set(path, parse(text));
  };
  return (
    <TextInput
      value={parse(typed) === value ? typed : textOf(value)}
      error={issueAt(path)}
      onChange={({ target }) => change(target.value)}
      {...props}
    />
  );
}

export function NumberSetting(props: Bound & TextInputProps): ReactNode {
  return (
    <ParsedSetting inputMode="decimal" parse={(text) => (text.trim() ? numberOrText(text) : undefined)} {...props} />
  );
}

export function LineSetting(props: Bound & TextInputProps): ReactNode {
  return <ParsedSetting parse={(text) => text || undefined} {...props} />;
}

interface ListProps extends Bound {
  label: string;
  description?: string;
  size?: 'xs';
  parse?: (text: string) => unknown;
}

export function ListSetting({ path, parse = (text) => text, ...props }: ListProps): ReactNode {
  const { get, set, issueAt } = useEditing();
  const items = (get(path) ?? []) as unknown[];
  const known = new Map(items.map((item) => [textOf(item), item]));
  return (
    <TagsInput
      placeholder="Type one, then Enter"
      splitChars={[]}
      value={[...known.keys()]}
      isDuplicate={(text) => known.has(text)}
      error={issueAt(path) ?? items.map((_, index) => issueAt([...path, String(index)])).find(Boolean)}
      onChange={(texts) =>
        set(path, texts.length > 0 ? texts.map((text) => (known.has(text) ? known.get(text) : parse(text))) : undefined)
      }
      {...props}
    />
  );
}
