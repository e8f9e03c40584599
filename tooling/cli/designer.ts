import openInBrowser from 'open';
import { startDesigner } from '../designer/server.ts';
import { Workspace } from '../designer/workspace.ts';
import type { Project } from '../project/project.ts';
import { parsePort } from '../server/listener.ts';
import { interrupted } from './interrupt.ts';
import { print, tell } from './output.ts';
import { scan } from './scan.ts';

export interface DesignerOptions {
  port: string;
  open: boolean;
}

export async function designer(project: Project, options: DesignerOptions): Promise<void> {
  const port = parsePort(options.port);
  if (!project.hasLock) await scan(project, {}, '');
  await project.withSource(async (source) => {
    const running = await startDesigner(new Workspace(project, source), { port });
    const stopped = interrupted();
    print(`The Designer is at ${running.link}\nKeep the link to yourself: it can run any procedure. Ctrl+C stops it.`);
    // A machine with no browser has the printed link.
    if (options.open && process.stdout.isTTY) void openInBrowser(running.launchLink).catch(() => {});
    await stopped;
    await running.close();
  }, tell);
}
