import { ActionIcon, Badge, Box, Group, Stack, Switch, Text } from '@mantine/core';
import { IconAdjustmentsHorizontal, IconEye, IconEyeOff } from '@tabler/icons-react';
import { useState, type ReactNode } from 'react';
import { isSettings } from '../../../project/edit/settings.ts';
import { Binding } from './binding.tsx';
import { useEditing } from './editing.ts';
import { childrenOf, formOf, typeFor, type Field } from './fields.ts';
import { textOf, TextSetting } from './inputs.tsx';
import { Keywords } from './keywords.tsx';
import { AddByName, Membership } from './membership.tsx';

const INDENT = 18;
const SHOWN_ELSEWHERE = new Set(['description', 'items', 'properties', 'additionalProperties', 'hidden', 'required']);

/** Whether a column leaves the server, and how to change that. */
function useVisibility(
  { columnPath, twinPath, type }: Field,
  depth: number,
): [shown: boolean, show?: (shown: boolean) => void] {
  const { get, set } = useEditing();
  if (!columnPath) return [true];
  if (twinPath && get([...twinPath, 'hidden'])) return [false];
  const mustBeListed = depth === 0 && get(['otherColumns']) === 'hidden';
  const hidden = [...columnPath, 'hidden'];
  const staysListed = mustBeListed || (depth === 0 && !type);
  return [
    get(hidden) !== true && (!mustBeListed || get(columnPath) !== undefined),
    (shown) => set(hidden, shown && !staysListed ? undefined : !shown),
  ];
}

export function FieldRow({
  field,
  depth = 0,
  above = '',
}: {
  field: Field;
  depth?: number;
  above?: string;
}): ReactNode {
  const { draft, get, issueAt } = useEditing();
  const { name, path, type, parameter, columnPath } = field;
  const [isOpen, setOpen] = useState(false);
  const [shown, show] = useVisibility(field, depth);
  const entry = get(path);
  const keywords = Object.entries(isSettings(entry) ? entry : {}).filter(([keyword]) => !SHOWN_ELSEWHERE.has(keyword));
  const isBound = keywords.some(([keyword]) => keyword === 'claim' || keyword === 'value');
  // In the other input modes, a parameter is no argument.
  const isUnseen = isBound || (parameter !== undefined && (get(['input']) ?? 'parameters') !== 'parameters');
  const isOpenObject = formOf(field, draft.settings) === 'object' && type?.kind !== 'record' && type?.kind !== 'map';
  const [fullName, inset] = [above ? `${above}, ${name}` : name, 16 + depth * INDENT];
  return (
    <div className="field">
      <Stack role="group" aria-label={fullName} gap={6} py={10} pr="md" pl={inset}>
        <Group gap="xs" align="flex-start">
          <Box w={190 - depth * INDENT} miw={100} flex="none">
            <Text className="mono" size="sm" fw={600} lh={1.3} td={shown ? undefined : 'line-through'}>
              {name}
            </Text>
            <Text size="xs" c="dimmed" style={{ overflowWrap: 'anywhere' }}>
              {type?.sql ?? 'from the config'}
              {parameter && (parameter.default || parameter.mode === 'inout' ? ', optional' : ', required')}
            </Text>
          </Box>
          <TextSetting
            flex="1 1 150px"
            path={[...path, 'description']}
            aria-label="Description"
            disabled={!shown || isUnseen}
            placeholder={
              !shown
                ? 'Never leaves the server'
                : isUnseen
                  ? 'Hidden from agents'
                  : (field.description ?? 'Describe it')
            }
          />
          {columnPath && (
            <Switch
              mt={6}
              size="md"
              onLabel={<IconEye size={15} />}
              offLabel={<IconEyeOff size={15} />}
              wrapperProps={{ title: shown ? 'Shown to agents' : 'Hidden from agents' }}
              aria-label={`Show ${name} to agents`}
              checked={shown}
              disabled={!show}
              onChange={({ target }) => show!(target.checked)}
            />
          )}
          <ActionIcon
            size={36}
            variant={isOpen ? 'light' : 'default'}
            aria-label={`Rules for ${name}`}
            aria-expanded={isOpen}
            onClick={() => setOpen(!isOpen)}
          >
            <IconAdjustmentsHorizontal size={18} />
          </ActionIcon>
        </Group>
        {issueAt(path) && (
          <Text size="xs" c="var(--mantine-color-error)">
            {issueAt(path)}
          </Text>
        )}
        {isOpen ? (
          <Stack gap="xs" p="sm" bg="var(--sunken)" bdrs="md">
            {parameter && <Binding field={field} />}
            {shown && (isBound || !isUnseen) && <Keywords field={field} />}
            {!shown && (
              <Text size="xs" c="dimmed">
                This name is dropped wherever it appears, at any depth.
              </Text>
            )}
            {!type && <Membership field={field} />}
          </Stack>
        ) : (
          keywords.length > 0 && (
            <Group gap={4}>
              {keywords.map(([keyword, value]) => (
                <Badge key={keyword} maw={320} color={issueAt([...path, keyword]) ? 'red' : undefined}>
                  {keyword}: {textOf(value)}
                </Badge>
              ))}
            </Group>
          )
        )}
        {shown && !isUnseen && isOpenObject && (
          <AddByName
            label={`A new field of ${name}`}
            within={[...path, 'properties']}
            first={{ type: typeFor(field, 'string') }}
          />
        )}
      </Stack>
      {shown &&
        !isUnseen &&
        childrenOf(field, draft.settings).map((child) => (
          <FieldRow key={child.name} field={child} depth={depth + 1} above={fullName} />
        ))}
    </div>
  );
}
