import { CONFIG_FILE } from '../../shared/project/config-file.ts';
import { ProcgateError } from '../../shared/registry/errors.ts';
import type { Source } from '../../shared/registry/source.ts';
import type { Registry } from '../../shared/registry/tool.ts';
import { jsonLog } from '../../shared/runtime/log.ts';
import { MCP_PATH } from '../../shared/runtime/mcp/http.ts';
import type { Project } from '../project/project.ts';
import { DEFAULT_PORT } from '../server/clients.ts';
import { createGateway } from '../server/gateway.ts';
import { listen, parsePort } from '../server/listener.ts';
import { keepLive } from '../server/live.ts';
import { sharingCalls } from '../server/recent-calls.ts';
import { requireSafeAddress, siteOf, type Listening, type Site } from '../server/site.ts';
import { parseClaims } from './claims.ts';
import { interrupted } from './interrupt.ts';
import { print, tell } from './output.ts';
import { summary, welcome } from './welcome.ts';

export interface ServeOptions {
  host?: string;
  port?: string;
  claim?: string[];
}

export function parseListening({
  host = '127.0.0.1',
  port = process.env['PORT'] || DEFAULT_PORT,
  claim,
}: ServeOptions): Listening {
  return { host, port: parsePort(port), claims: parseClaims(claim) };
}

export interface RunningServer {
  url: string;
  welcome: string;
  reload: () => Promise<void>;
  close(): Promise<void>;
}

export async function startServer(
  project: Project,
  source: Source,
  registry: Registry,
  listening: Listening,
): Promise<RunningServer> {
  await source.connect();
  const log = sharingCalls(jsonLog(process.stderr), project, 'http');
  const site = await keepLive<Site>(project, registry, {
    source,
    log,
    build(from, services, previous) {
      const next = siteOf(from, services, listening);
      // A file that is half saved, or badly merged, must not open the server to everyone.
      if (previous?.authorizer && !next.authorizer)
        throw new ProcgateError(`${CONFIG_FILE} no longer has "auth". To turn sign-in off, restart the server.`);
      return next;
    },
    summary,
    tell,
  });
  const listener = await listen(createGateway(site.current, log), listening, '--port or PORT');
  const url = listener.origin + MCP_PATH;
  return {
    url,
    welcome: welcome(registry, listening, url),
    reload: site.reload,
    close() {
      site.stop();
      return listener.close();
    },
  };
}

export async function serve(project: Project, options: ServeOptions): Promise<void> {
  const [listening, registry] = [parseListening(options), project.registry()];
  requireSafeAddress(registry, listening);
  await project.withSource(async (source) => {
    const server = await startServer(project, source, registry, listening);
    const stopped = interrupted();
    print(server.welcome);
    await stopped;
    await server.close();
  }, tell);
}
