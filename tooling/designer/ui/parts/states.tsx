import { Alert, Button, Center, Group, Loader, Text } from '@mantine/core';
import { IconAlertTriangle } from '@tabler/icons-react';
import type { UseQueryResult } from '@tanstack/react-query';
import type { ReactNode } from 'react';

export function Failure({
  title,
  error,
  children,
}: {
  title: string;
  error: { message: string };
  children?: ReactNode;
}): ReactNode {
  return (
    <Alert color="red" icon={<IconAlertTriangle />} title={title} flex="none">
      <Text size="sm" style={{ whiteSpace: 'pre-wrap', overflowWrap: 'anywhere' }}>
        {error.message}
      </Text>
      {children && <Group mt="sm">{children}</Group>}
    </Alert>
  );
}

export function Waiting({ children }: { children: ReactNode }): ReactNode {
  return (
    <Center role="status" p="xl" flex={1}>
      <Loader size="sm" mr="sm" />
      <Text c="dimmed" size="sm">
        {children}
      </Text>
    </Center>
  );
}

interface LoadedProps<Data> {
  query: UseQueryResult<Data>;
  /** Such as "the catalog". */
  what: string;
  children: (data: Data) => ReactNode;
}

export function Loaded<Data>({ query, what, children }: LoadedProps<Data>): ReactNode {
  if (query.isSuccess) return children(query.data);
  if (!query.isError) return <Waiting>Loading {what}…</Waiting>;
  return (
    <Failure title={`Could not load ${what}`} error={query.error}>
      <Button variant="default" size="xs" loading={query.isFetching} onClick={() => void query.refetch()}>
        Try again
      </Button>
    </Failure>
  );
}
