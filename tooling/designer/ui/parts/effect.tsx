import { Badge } from '@mantine/core';
import type { ReactNode } from 'react';

export const EFFECTS = {
  read: { colour: 'teal', label: 'Read', meaning: 'Changes nothing.' },
  write: { colour: 'yellow', label: 'Write', meaning: 'Only adds.' },
  destructive: { colour: 'red', label: 'Destructive', meaning: 'May change or delete.' },
};

export function EffectBadge({ effect }: { effect: string }): ReactNode {
  const { colour, label } = EFFECTS[effect as keyof typeof EFFECTS];
  return <Badge color={colour}>{label}</Badge>;
}
