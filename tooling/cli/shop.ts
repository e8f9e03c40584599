import { fileURLToPath } from 'node:url';
import { applyPending } from '../../shared/sources/migrate.ts';
import { startDesigner } from '../designer/server.ts';
import { Workspace } from '../designer/workspace.ts';
import { Project } from '../project/project.ts';
import { interrupted } from './interrupt.ts';
import { print, tell } from './output.ts';
import { run } from './run.ts';
import { parseListening, startServer } from './serve.ts';

// `npm start`. Always on the embedded database, so that it never installs the shop in someone's own.

await run(async () => {
  const project = new Project(fileURLToPath(new URL('../../../examples/shop/postgres', import.meta.url)), {
    embedded: true,
  });
  const [listening, registry] = [parseListening({}), project.registry()];
  await project.withSource(async (source) => {
    await applyPending(project.readMigrations(), source, tell);
    const server = await startServer(project, source, registry, listening);
    const designer = await startDesigner(new Workspace(project, source, server.reload), {
      port: 0,
      mcpUrl: server.url,
    });
    const stopped = interrupted();
    print(`${server.welcome}\n\nEnable, describe and try the tools in the Designer: ${designer.link}`);
    await stopped;
    await Promise.all([server.close(), designer.close()]);
  }, tell);
});
