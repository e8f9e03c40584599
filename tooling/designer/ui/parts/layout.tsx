import { Group, Text, Title } from '@mantine/core';
import { useDocumentTitle } from '@mantine/hooks';
import type { ReactNode } from 'react';

export function PageTitle({
  title,
  about,
  children,
}: {
  title: string;
  about?: ReactNode;
  children?: ReactNode;
}): ReactNode {
  useDocumentTitle(`${title} · procgate Designer`);
  return (
    <Group justify="space-between" flex="none">
      <div style={{ flex: '1 1 300px', minWidth: 0 }}>
        <Title order={1} style={{ overflowWrap: 'anywhere' }}>
          {title}
        </Title>
        <Text component="div" size="sm" c="dimmed" mt={2}>
          {about}
        </Text>
      </div>
      <Group gap="sm">{children}</Group>
    </Group>
  );
}

/** Its body scrolls, so it can take the keyboard's focus. */
export function Card({ title, aside, children }: { title: string; aside?: ReactNode; children: ReactNode }): ReactNode {
  return (
    <section className="card" aria-label={title}>
      <Group className="card-title" justify="space-between" gap="xs">
        <Title order={2} style={{ overflowWrap: 'anywhere' }}>
          {title}
        </Title>
        <Group gap="xs">{aside}</Group>
      </Group>
      <div className="scrolls" style={{ flexBasis: 'auto' }} tabIndex={0}>
        {children}
      </div>
    </section>
  );
}

export function counted(number: number, noun: string, plural = `${noun}s`): string {
  return `${number.toLocaleString('en')} ${number === 1 ? noun : plural}`;
}
