import { Code as Inline, SegmentedControl, SimpleGrid, Stack, Text, TextInput } from '@mantine/core';
import { useState, type ReactNode } from 'react';
import { MCP_PATH } from '../../../shared/runtime/mcp/http.ts';
import { clientSettings, DEFAULT_PORT } from '../../server/clients.ts';
import type { About } from '../api.ts';
import { useAnswer } from './api.ts';
import { Code, Copy } from './parts/code.tsx';
import { Card, PageTitle } from './parts/layout.tsx';
import { Loaded } from './parts/states.tsx';

const WAYS = [
  { value: 'http', label: 'HTTP' },
  { value: 'stdio', label: 'Local process (stdio)' },
];

function Clients({ name, mcpUrl, issuer, stdio }: About): ReactNode {
  const [way, setWay] = useState('http');
  const [url, setUrl] = useState(mcpUrl ?? `http://127.0.0.1:${DEFAULT_PORT}${MCP_PATH}`);
  return (
    <>
      <SegmentedControl
        aria-label="How the client connects"
        data={WAYS}
        value={way}
        onChange={setWay}
        w="fit-content"
      />
      {way === 'http' ? (
        <TextInput
          label="Endpoint"
          value={url}
          onChange={({ target }) => setUrl(target.value)}
          description={`${mcpUrl ? 'The server is running beside the Designer.' : 'Run "procgate serve" first.'} Or put a deployed endpoint's URL here.${issuer ? ` Clients sign in at ${issuer}.` : ''}`}
        />
      ) : (
        <Text size="sm">
          The client starts procgate by itself, and it takes the database from the project's <Inline>.env</Inline>. To
          act as a caller, add <Inline>--claim name=value</Inline> to the arguments.
        </Text>
      )}
      <SimpleGrid cols={{ base: 1, sm: 2 }} spacing={14}>
        {clientSettings(name, way === 'http' ? { url } : stdio).map(({ client, file, settings }) => {
          const text = typeof settings === 'string' ? settings : JSON.stringify(settings, undefined, 2);
          return (
            <Card
              key={client}
              title={client}
              aside={
                <>
                  <Text className="mono" size="xs" c="dimmed">
                    {file}
                  </Text>
                  <Copy text={text} what={`the settings for ${client}`} />
                </>
              }
            >
              <Code text={text} language={typeof settings === 'string' ? 'plain' : 'json'} />
            </Card>
          );
        })}
      </SimpleGrid>
    </>
  );
}

export function ConnectPage(): ReactNode {
  return (
    <Stack className="narrow" gap={14}>
      <PageTitle title="Connect" about="Settings to paste into an MCP client." />
      <Loaded query={useAnswer('about', null)} what="the project">
        {(about) => <Clients {...about} />}
      </Loaded>
    </Stack>
  );
}
