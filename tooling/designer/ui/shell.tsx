import {
  ActionIcon,
  Alert,
  Badge,
  Group,
  Text,
  ThemeIcon,
  useComputedColorScheme,
  useMantineColorScheme,
} from '@mantine/core';
import {
  IconBuildingArch,
  IconGitCompare,
  IconHistory,
  IconListDetails,
  IconMoon,
  IconPlug,
  IconSun,
} from '@tabler/icons-react';
import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { Link, Redirect, Route, Switch, useLocation } from 'wouter';
import { catchUp, useAnswer } from './api.ts';
import { CallsPage } from './calls.tsx';
import { CatalogPage } from './catalog/page.tsx';
import { ConnectPage } from './connect.tsx';
import { DriftPage, useComparison } from './drift.tsx';
import { EditorPage } from './editor/page.tsx';
import { Boundary } from './parts/boundary.tsx';

const POLL_MS = 1000;
const ENGINES = { sqlserver: 'SQL Server', postgres: 'PostgreSQL' };
const PAGES = [
  { path: '/tools', label: 'Catalog', Icon: IconListDetails, Page: CatalogPage },
  { path: '/drift', label: 'Drift', Icon: IconGitCompare, Page: DriftPage },
  { path: '/calls', label: 'Recent calls', Icon: IconHistory, Page: CallsPage },
  { path: '/connect', label: 'Connect', Icon: IconPlug, Page: ConnectPage },
];

function ThemeButton(): ReactNode {
  const { setColorScheme } = useMantineColorScheme();
  const other = useComputedColorScheme() === 'dark' ? 'light' : 'dark';
  return (
    <ActionIcon variant="default" size="lg" aria-label={`Use the ${other} theme`} onClick={() => setColorScheme(other)}>
      {other === 'dark' ? <IconMoon size={18} /> : <IconSun size={18} />}
    </ActionIcon>
  );
}

function Header(): ReactNode {
  const [location] = useLocation();
  const about = useAnswer('about', null).data;
  const drifted = useComparison().data?.drifted.length ?? 0;
  return (
    <Group component="header" className="header" gap="0 28px">
      <Group gap={10}>
        <ThemeIcon size={28}>
          <IconBuildingArch size={18} aria-hidden />
        </ThemeIcon>
        <Text fw={700}>
          procgate{' '}
          <Text span c="dimmed" fw={400}>
            Designer
          </Text>
        </Text>
      </Group>
      <Group component="nav" aria-label="Pages" gap={0}>
        {PAGES.map(({ path, label, Icon }) => (
          <Link
            key={path}
            href={path}
            className="nav-link"
            aria-current={location.startsWith(path) ? 'page' : undefined}
          >
            <Icon size={17} aria-hidden />
            {label}
            {path === '/drift' && drifted > 0 && <Badge color="orange">{drifted}</Badge>}
          </Link>
        ))}
      </Group>
      <Group ml="auto" gap="sm">
        {about && (
          <>
            <Text size="sm" fw={600} title={about.folder}>
              {about.name}
            </Text>
            <Badge color="gray">{ENGINES[about.engine]}</Badge>
          </>
        )}
        <ThemeButton />
      </Group>
    </Group>
  );
}

export function Shell(): ReactNode {
  const [location] = useLocation();
  const { error } = useQuery({
    queryKey: ['revision'],
    queryFn: catchUp,
    refetchInterval: POLL_MS,
    refetchOnWindowFocus: 'always',
  });
  return (
    <div className="shell">
      <Header />
      <main className="page">
        {error && (
          <Alert color="red" flex="none">
            {error.message}
          </Alert>
        )}
        <Boundary key={location}>
          <Switch>
            <Route path="/tools/:name">{({ name }) => <EditorPage key={name} name={name} />}</Route>
            {PAGES.map(({ path, Page }) => (
              <Route key={path} path={path} component={Page} />
            ))}
            <Redirect to="/tools" replace />
          </Switch>
        </Boundary>
      </main>
    </div>
  );
}
