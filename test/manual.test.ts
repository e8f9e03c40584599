import { execFile } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { transformSync } from 'esbuild';
import { parse, stringify } from 'yaml';
import { ConfigFile } from '../shared/project/config-file.ts';
import { compile } from '../shared/registry/compile/index.ts';
import { Signatures } from '../shared/sources/sqlserver/scan.ts';
import { embedded, livePostgres } from './support/databases.ts';
import { inRepository, TestProject } from './support/project.ts';

const FENCED = /^```(\w*)\n([^]*?)^```$/gm;
const read = (file) => fs.readFileSync(inRepository(file), 'utf8');
const PAGES = [
  'README.md',
  'CHANGELOG.md',
  ...fs
    .readdirSync(inRepository('docs'))
    .filter((name) => name.endsWith('.md'))
    .map((name) => `docs/${name}`),
];
const examples = (language) =>
  PAGES.flatMap((page) =>
    [...read(page).matchAll(FENCED)].filter((found) => found[1] === language).map((found) => [page, found[2]]),
  );
const example = (language, holding) => examples(language).find(([, text]) => text.includes(holding))[1];

test.each(PAGES)('every link in %s leads somewhere', (page) => {
  const anchorOf = (heading) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-');
  const links = [
    ...read(page)
      .replace(FENCED, '')
      .matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g),
  ];
  const broken = links.filter(([, file, anchor]) => {
    const target = file ? path.join(path.dirname(page), file) : page;
    if (!fs.existsSync(inRepository(target))) return true;
    return (
      anchor &&
      !read(target)
        .match(/(?<=^#+ ).*/gm)
        .map(anchorOf)
        .includes(anchor)
    );
  });
  expect(broken.map(([link]) => link)).toEqual([]);
  if (page.startsWith('docs/')) expect(read('README.md')).toContain(`](${page})`);
});

test("the config's reference has every key that is procgate's own", () => {
  const reference = ['configuration', 'tenants', 'sign-in'].map((page) => read(`docs/${page}.md`)).join();
  const keysIn = (schema) => {
    const isJsonSchema = schema?.properties?.minimum;
    if (typeof schema !== 'object' || schema === null || isJsonSchema) return [];
    return [...Object.keys(schema.properties ?? {}), ...Object.values(schema).flatMap(keysIn)];
  };
  const keys = keysIn(JSON.parse(read('dist/procgate.schema.json')));
  expect(keys).toContain('otherColumns');
  expect(keys.filter((key) => !new RegExp(`[\`.]${key}[\`.:]|\\b${key}:`).test(reference))).toEqual([]);
});

test("the T-SQL header's comments become descriptions", async () => {
  const parameters = ['@Text', '@MaxPrice'].map((label, index) => ({
    object_id: 1,
    parameter_id: index + 1,
    label,
    name: 'int',
  }));
  const catalog = { parameters, tableColumns: [], descriptions: [], results: undefined };
  const definition = `${example('sql', 'SearchProducts')} SELECT 1`;
  const found = await new Signatures(catalog, () => {}).of({
    object_id: 1,
    schema_name: 'Shop',
    name: 'SearchProducts',
    definition,
  });
  expect([found, ...found.parameters].map(({ description }) => description)).toEqual(definition.match(/(?<=-- ).*/g));
});

describe('on a database made for the examples', () => {
  let database, project;
  const exec = (command, ...args) => promisify(execFile)(command, args, { cwd: project.folder, env: project.env });
  const inConfig = (fragment) => stringify({ version: 1, name: 'manual', ...fragment });

  beforeAll(async () => {
    database = await (livePostgres ?? embedded).open();
    project = new TestProject({
      url: database.url,
      files: { 'sql/001.sql': read('test/fixtures/manual/postgres.sql') },
    });
    await project.ok('migrate');
    fs.mkdirSync(project.path('node_modules'));
    fs.symlinkSync(inRepository(''), project.path('node_modules/procgate'));
    fs.symlinkSync(inRepository('node_modules/aws-cdk-lib'), project.path('node_modules/aws-cdk-lib'));
    // With no URL, init would not scan.
    if (!database.url) await project.ok('scan');
  });
  afterAll(() => project.remove().then(database.close));

  const commands = examples('sh').flatMap(([, text]) => text.match(/(?<=^(?:npx )?procgate ).*/gm) ?? []);
  test.each(commands)('procgate %s', async (line) => {
    const { stdout } = await exec('sh', '-c', `printf '%s\\n' ${line}`);
    const [name, ...args] = stdout.trimEnd().split('\n');
    if (name === 'designer') return expect((await fetch(await project.designer())).status).toBe(200);
    if (name === 'serve') return expect(await (await project.serve(...args)).tools()).toHaveLength(4);
    const given = name === 'init' ? [database.url ?? []].flat() : args;
    expect(await project.ok(name, ...given)).not.toBe('');
  });

  test("the desktop client's settings start a server", async () => {
    const [{ args }] = Object.values(
      JSON.parse(example('json', 'mcpServers').replaceAll('/path/to/my-tools', project.folder)).mcpServers,
    );
    const client = new Client({ name: 'manual', version: '1' });
    await client.connect(
      new StdioClientTransport({ command: process.execPath, args, env: project.env, stderr: 'ignore' }),
    );
    expect((await client.listTools().finally(() => client.close())).tools).toHaveLength(4);
  });

  test('the reference has every command and option', async () => {
    const names = (await project.ok('--help')).match(/(?<=^ {2})(?!help)[a-z]+/gm);
    const options = (await Promise.all(names.map((name) => project.ok(name, '--help'))))
      .join()
      .match(/--(?!version)[a-z-]+/g);
    const reference = read('docs/commands.md');
    expect([...names.map((name) => `\`${name}`), ...options].filter((word) => !reference.includes(word))).toEqual([]);
  });

  async function runTypeScript(source) {
    project.write('example.mjs', transformSync(source.replaceAll(".ts'", ".mjs'"), { loader: 'ts' }).code);
    return (await exec(process.execPath, 'example.mjs')).stdout;
  }

  test('the provider runs as a tool, and passes its unit test', async () => {
    const provider = example('ts', 'class Transfers');
    project.write('providers/transfers.ts', provider);
    project.write('procgate.yaml', inConfig(parse(example('yaml', 'Transfers.move'))));
    await project.ok('scan');
    expect(await project.ok('call', 'move', '{"item_id":1,"to_site":2}', '--claim', 'role=planner')).toBe('Done.\n');
    project.write('providers/transfers.mjs', transformSync(provider, { loader: 'ts' }).code);
    await runTypeScript(example('ts', 'testContext'));
  });

  test.each(examples('yaml'))('a config in %s is valid', (_page, text) => {
    const fragment = parse(text) ?? {};
    const ofTool = (fragment.parameters ?? fragment.columns) && {
      tools: { a: { procedure: 'Sales.OrderDetails', enabled: true, ...fragment } },
    };
    const { config } = new ConfigFile(
      inConfig(ofTool ?? (fragment.database ? { tenants: { a: fragment } } : fragment)),
    );
    expect(compile(config, project.lock).name).toBe('manual');
  });

  test('the CDK app makes an endpoint', async () => {
    project.write('procgate.yaml', inConfig({ tenants: { north: {} } }));
    expect(await runTypeScript(`${example('ts', 'procgate/cdk')}\nconsole.log(url);`)).toMatch(/\/mcp\n$/);
  });
});
