import { fileURLToPath } from 'node:url';
import { applyPending } from '../../shared/sources/migrate.ts';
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
    const stopped = interrupted();
    print(server.welcome);
    await stopped;
    await server.close();
  }, tell);
});
