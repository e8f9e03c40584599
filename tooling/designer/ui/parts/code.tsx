import { Button, CopyButton } from '@mantine/core';
import { IconCheck, IconCopy } from '@tabler/icons-react';
import { Highlight } from 'prism-react-renderer';
import { Fragment, memo, type ReactNode } from 'react';
import type { DiffLine } from '../../diff.ts';

/** Past this, an element for each token would make the page slow. */
const LONGEST_HIGHLIGHTED = 40_000;

export const Code = memo(function Code({
  text,
  language,
}: {
  text: string;
  language: 'json' | 'sql' | 'tsx' | 'plain';
}): ReactNode {
  if (text.length > LONGEST_HIGHLIGHTED) return <pre className="code">{text}</pre>;
  return (
    <Highlight code={text} language={language}>
      {({ tokens }) => (
        <pre className="code">
          {tokens.map((line, number) => (
            <Fragment key={number}>
              {line.map(
                ({ types, content, empty }, index) =>
                  !empty && (
                    <span key={index} className={types.join(' ')}>
                      {content}
                    </span>
                  ),
              )}
              {'\n'}
            </Fragment>
          ))}
        </pre>
      )}
    </Highlight>
  );
});

export function Copy({ text, what }: { text: string; what: string }): ReactNode {
  return (
    <CopyButton value={text}>
      {({ copied, copy }) => (
        <Button
          variant="default"
          size="compact-sm"
          fw={500}
          aria-label={`Copy ${what}`}
          onClick={copy}
          leftSection={copied ? <IconCheck size={14} /> : <IconCopy size={14} />}
        >
          {copied ? 'Copied' : 'Copy'}
        </Button>
      )}
    </CopyButton>
  );
}

const MARKS = { added: ['ins', '+'], removed: ['del', '−'], same: ['span', ''], gap: ['span', '⋯'] } as const;

export function Diff({ lines }: { lines: DiffLine[] }): ReactNode {
  return (
    <pre className="code diff">
      {lines.map(({ kind, number, text }, index) => {
        const [Line, mark] = MARKS[kind];
        return (
          <Line key={index}>
            <span>{number}</span>
            <span>{mark}</span>
            <span>{text}</span>
          </Line>
        );
      })}
    </pre>
  );
}
