import fs from 'node:fs';
import { scratchProjects } from './support/project.ts';

const scratch = scratchProjects();
const STALE = /A provider has changed since the last scan/;
const WIDE = 'export type Amount = number;';
const TEXT = 'export type Amount = string;';

test('the compiler is spared only while all that it read is the same', async () => {
  const lock = { version: 1, engine: 'postgres', procedures: [] };
  const project = scratch({
    files: {
      'procgate.yaml': 'version: 1\nname: t\nproviders: [p.ts]\ntools: { echo: { method: P.echo, enabled: true } }\n',
      'procgate.lock.json': JSON.stringify(lock),
      'p.ts': `import type { DataProvider } from 'procgate/provider';
        import type { Amount } from 'amount';
        export class P implements DataProvider { echo(amount: Amount): void { void Array.of(amount)[0].valueOf(); } }`,
      'node_modules/amount/index.d.ts': WIDE,
    },
  });
  await project.ok('scan');
  const cache = project.path('.procgate/providers.json');
  const [kept, { ino }] = [fs.readFileSync(cache), fs.statSync(cache)];
  const call = ['call', 'echo', '{"amount": 1}'];

  project.write('procgate.yaml', `${project.read('procgate.yaml')}# edited\n`);
  await project.ok(...call);
  expect(fs.statSync(cache).ino).toBe(ino);

  const changes = [
    ['node_modules/amount/index.d.ts', TEXT, STALE],
    // Found before the file that was read, and absent until now.
    ['node_modules/amount.d.ts', TEXT, STALE],
    ['tsconfig.json', '{ "compilerOptions": { "noUncheckedIndexedAccess": true } }', /p\.ts:3: .*undefined/],
  ];
  for (const [file, text, message] of changes) {
    project.write(file, text);
    expect(await project.fails(...call)).toMatch(message);
    fs.rmSync(project.path(file));
    project.write('node_modules/amount/index.d.ts', WIDE);
    fs.writeFileSync(cache, kept);
  }

  const namesake = { schema: 'P', name: 'echo', kind: 'function', parameters: [] };
  project.write('procgate.lock.json', JSON.stringify({ ...project.lock, procedures: [namesake] }));
  expect(await project.fails(...call)).toMatch(/has the name of P\.echo/);
});
