import '@mantine/core/styles.css';
import './app.css';
import { MantineProvider } from '@mantine/core';
import { QueryClientProvider } from '@tanstack/react-query';
import { createRoot } from 'react-dom/client';
import { Router } from 'wouter';
import { useHashLocation } from 'wouter/use-hash-location';
import { queries } from './api.ts';
import { SessionProvider } from './session.tsx';
import { Shell } from './shell.tsx';
import { colours, theme } from './theme.ts';

createRoot(document.getElementById('root')!).render(
  <MantineProvider theme={theme} cssVariablesResolver={colours} defaultColorScheme="auto">
    <QueryClientProvider client={queries}>
      <SessionProvider>
        <Router hook={useHashLocation}>
          <Shell />
        </Router>
      </SessionProvider>
    </QueryClientProvider>
  </MantineProvider>,
);
