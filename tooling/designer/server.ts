import { readFile } from 'node:fs/promises';
import type { Server } from 'node:http';
import { createAdaptorServer } from '@hono/node-server';
import { Hono } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import { secureHeaders } from 'hono/secure-headers';
import { messageOf } from '../../shared/registry/errors.ts';
import { isExpected } from '../../shared/registry/source.ts';
import { nestsDeeperThan } from '../../shared/registry/values/json.ts';
import { EditConflict } from '../project/edit/save.ts';
import { listen, type Listener } from '../server/listener.ts';
import { readRecentCalls } from '../server/recent-calls.ts';
import { Access } from './access.ts';
import { createApi, type Api } from './api.ts';
import type { Workspace } from './workspace.ts';

const MAX_BODY_BYTES = 8 * 1024 * 1024;
const MAX_NESTING = 100;
const ASSETS = { 'app.js': 'text/javascript', 'app.css': 'text/css' };

/** The browser itself then refuses to load anything from the network, or to run a script that is not ours. */
const POLICY = {
  defaultSrc: ["'none'"],
  scriptSrc: ["'self'"],
  // Mantine writes its theme into a style element.
  styleSrc: ["'self'", "'unsafe-inline'"],
  imgSrc: ['data:'],
  connectSrc: ["'self'"],
  baseUri: ["'none'"],
  formAction: ["'none'"],
  frameAncestors: ["'none'"],
};

const ICON = `<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 24 24'><rect width='24' height='24' rx='6' fill='%233b5bdb'/><path d='M7 18v-7a5 5 0 0 1 10 0v7M12 6v12' fill='none' stroke='white' stroke-width='2'/></svg>`;

function page(token: string): string {
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<title>procgate Designer</title>
<link rel="icon" href="data:image/svg+xml,${ICON}">
<link rel="stylesheet" href="app.css?token=${token}">
<script type="module" src="app.js?token=${token}"></script>
<div id="root"></div>
</html>`;
}

function createApp(api: Api, access: Access): Hono {
  const app = new Hono();
  app.use(secureHeaders({ contentSecurityPolicy: POLICY, strictTransportSecurity: false }), (context, next) => {
    context.header('cache-control', 'no-store');
    return access.guard(context, next);
  });
  app.get('/', (context) => context.html(page(access.token)));
  for (const [name, type] of Object.entries(ASSETS)) {
    const file = new URL(`ui/${name}`, import.meta.url);
    app.get(`/${name}`, async (context) =>
      context.body(await readFile(file), 200, { 'content-type': `${type}; charset=utf-8` }),
    );
  }
  const limit = bodyLimit({
    maxSize: MAX_BODY_BYTES,
    onError: (context) => context.text(`The request is larger than the limit of ${MAX_BODY_BYTES} bytes.`, 413),
  });
  for (const [name, [schema, run]] of Object.entries(api)) {
    app.post(`/api/${name}`, limit, async (context) => {
      const body: unknown = await context.req.json().catch(() => undefined);
      const input = schema.safeParse(body);
      if (!input.success || nestsDeeperThan(body, MAX_NESTING))
        return context.text(
          `The request is not JSON of the form that "${name}" takes, within ${MAX_NESTING} levels.`,
          400,
        );
      return context.json((await run(input.data as never)) ?? null);
    });
  }
  return app.onError((error, context) => {
    if (error instanceof EditConflict) return context.text(error.message, 409);
    if (isExpected(error)) return context.text(error.message, 422);
    console.error(error);
    return context.text(`procgate failed: ${messageOf(error)}\nThis is a bug. The terminal shows where.`, 500);
  });
}

export interface Designer extends Pick<Listener, 'close'> {
  link: string;
  /** Works once. */
  launchLink: string;
}

export async function startDesigner(
  workspace: Workspace,
  { port, mcpUrl }: { port: number; mcpUrl?: string },
): Promise<Designer> {
  // From now on, local servers share their calls.
  readRecentCalls(workspace.project);
  const access = new Access();
  const { fetch } = createApp(createApi(workspace, mcpUrl), access);
  // The MCP handler in the same process needs Node's own Request and Response.
  const server = createAdaptorServer({ fetch, overrideGlobalObjects: false }) as Server;
  const { origin, close } = await listen(server, { host: '127.0.0.1', port }, '--port');
  return { link: `${origin}/?token=${access.token}`, launchLink: `${origin}/?ticket=${access.ticket}`, close };
}
