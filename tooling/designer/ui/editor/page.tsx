import { Alert, Anchor, Button, Group, Switch, Tabs, Text } from '@mantine/core';
import { IconArrowBarToRight, IconArrowBarRight, IconPencil, IconPlayerPlay } from '@tabler/icons-react';
import { useState, type ReactNode } from 'react';
import { Link, useLocation } from 'wouter';
import type { ToolDetails } from '../../catalog.ts';
import { queries, useAnswer } from '../api.ts';
import { EffectBadge } from '../parts/effect.tsx';
import { PageTitle } from '../parts/layout.tsx';
import { SaveDialog, useReview } from '../parts/save-dialog.tsx';
import { Failure, Loaded } from '../parts/states.tsx';
import { TrialForm, useTrial } from '../trial/form.tsx';
import { TrialResult } from '../trial/result.tsx';
import { AgentView, Source } from './beside.tsx';
import { Conflict } from './conflict.tsx';
import { EditingContext, useEditing, useNewEditing } from './editing.ts';
import { General } from './general.tsx';
import { Inputs, Outputs } from './sections.tsx';

function Heading(): ReactNode {
  const { details, draft, isChanged, replace, get, set } = useEditing();
  const { entry } = details;
  const review = useReview(isChanged);
  const [, navigate] = useLocation();
  const saved = (): void => {
    queries.setQueryData(['tool', draft.name], {
      ...details,
      entry: { ...entry, tool: draft.name },
      settings: draft.settings,
    });
    replace(undefined);
    navigate(`/tools/${draft.name}`, { replace: true });
  };
  const about = (
    <Group gap="xs">
      <span>
        <Anchor component={Link} href="/tools" inherit underline="always">
          Catalog
        </Anchor>{' '}
        / {entry.procedure}
      </span>
      <EffectBadge effect={(get(['effect']) ?? 'destructive') as string} />
    </Group>
  );
  return (
    <PageTitle title={entry.tool} about={about}>
      <Text size="sm" c="dimmed" role="status">
        {isChanged ? 'Unsaved changes' : entry.configured ? 'Saved' : 'Not in procgate.yaml yet'}
      </Text>
      <Switch
        mx="xs"
        label="Enabled"
        disabled={!entry.enabled && entry.state !== 'disabled'}
        checked={get(['enabled']) === true}
        onChange={({ target }) => set(['enabled'], target.checked, false)}
      />
      <Button variant="default" disabled={!isChanged} onClick={() => replace(undefined)}>
        Discard
      </Button>
      <Button disabled={!isChanged} onClick={review.open} aria-keyshortcuts="Control+S">
        Review and save
      </Button>
      <SaveDialog edit={review.isOpen ? { draft } : undefined} onClose={review.close} onSaved={saved} />
    </PageTitle>
  );
}

function Panes(): ReactNode {
  const [tab, setTab] = useState<string | null>('general');
  const trial = useTrial();
  return (
    <div className={tab === 'trial' ? 'columns trying' : 'columns'}>
      <Tabs className="card" value={tab} onChange={setTab}>
        <Tabs.List flex="none" mih={44} px="xs">
          <Tabs.Tab value="general" leftSection={<IconPencil size={16} />}>
            General
          </Tabs.Tab>
          <Tabs.Tab value="input" leftSection={<IconArrowBarToRight size={16} />}>
            Input
          </Tabs.Tab>
          <Tabs.Tab value="output" leftSection={<IconArrowBarRight size={16} />}>
            Output
          </Tabs.Tab>
          <Tabs.Tab value="trial" leftSection={<IconPlayerPlay size={16} />}>
            Try it
          </Tabs.Tab>
        </Tabs.List>
        <Tabs.Panel value="general" className="scrolls">
          <General />
        </Tabs.Panel>
        <Tabs.Panel value="input" className="scrolls">
          <Inputs />
        </Tabs.Panel>
        <Tabs.Panel value="output" className="scrolls">
          <Outputs />
        </Tabs.Panel>
        <Tabs.Panel value="trial" className="scrolls">
          <TrialForm trial={trial} isActive={tab === 'trial'} />
        </Tabs.Panel>
      </Tabs>
      <div className="beside">
        {tab === 'trial' ? <TrialResult trial={trial} /> : <AgentView />}
        <Source />
      </div>
    </div>
  );
}

function Editor({ details }: { details: ToolDetails }): ReactNode {
  const { note, state } = details.entry;
  return (
    <EditingContext value={useNewEditing(details)}>
      <Heading />
      {note && (
        <Alert flex="none" py="xs" color={state === 'unusable' || state === 'missing' ? 'red' : 'gray'}>
          {state === 'unusable' && 'It cannot be a tool. '}
          {note}
        </Alert>
      )}
      <Conflict />
      <Panes />
    </EditingContext>
  );
}

export function EditorPage({ name }: { name: string }): ReactNode {
  const query = useAnswer('tool', name);
  // While the file is broken or the tool is gone, what was typed stays in view.
  if (!query.data)
    return (
      <Loaded query={query} what={name}>
        {() => null}
      </Loaded>
    );
  return (
    <>
      {query.error && <Failure title="The project has changed" error={query.error} />}
      <Editor details={query.data} />
    </>
  );
}
