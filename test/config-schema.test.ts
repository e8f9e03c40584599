import fs from 'node:fs';
import { Validator } from '@cfworker/json-schema';
import { parse } from 'yaml';
import { parseConfig } from '../shared/registry/config.ts';
import { inRepository, scratchProjects } from './support/project.ts';

const scratch = scratchProjects();
const read = (file) => fs.readFileSync(inRepository(file), 'utf8');
const schema = JSON.parse(read('dist/procgate.schema.json'));
const accepts = (text) => new Validator(schema, '7').validate(parse(text, { merge: true })).valid;
const HEAD = 'version: 1\nname: n\n';
const tool = (keys) => `${HEAD}tools: { a: { procedure: S.P, ${keys} } }`;

test.each([
  ['the T-SQL shop', read('examples/shop/sqlserver/procgate.yaml')],
  ['the PostgreSQL shop', read('examples/shop/postgres/procgate.yaml')],
  ['the starter', HEAD + read('examples/starter/tools.yaml')],
  ['the least config', HEAD],
  ['keys with nothing after them', `${HEAD}tools:\ndeploy:\ntenants:\n  a:\n  b:\n    cognito:\n`],
  [
    'an existing database',
    `${HEAD}tenants: { a: { database: { existing: { version: "15", host: h, name: n, vpc: v, subnets: [a, b], securityGroup: g, adminSecret: s, login: Erp } } } }`,
  ],
])('the schema accepts %s, as procgate does', (_, text) => {
  expect(accepts(text)).toBe(true);
  expect(parseConfig(parse(text)).version).toBe(1);
});

test.each([
  `${HEAD}tols: {}`,
  `${HEAD}limits: { maxrows: 1 }`,
  `${HEAD}tenants: { a: { database: { dedicated: { sise: m5.large } } } }`,
  `${HEAD}tenants: { Upper: {} }`,
  `${HEAD}tools: { a: }`,
  'version: 1',
  tool('enabeld: true'),
  tool('effect: reed'),
  tool('columns: { Card: { hiden: true } }'),
  tool('parameters: { Id: { items: { minimun: 1 } } }'),
  tool('inputSchema: { properties: { a: { typ: string } } }'),
])('the schema refuses what procgate does: %j', (text) => {
  expect(accepts(text)).toBe(false);
  expect(() => parseConfig(parse(text))).toThrow(/: /);
});

test('keys have descriptions and defaults', () => {
  const { tools, limits } = schema.properties;
  const { effect, columns } = tools.additionalProperties.properties;
  expect(effect).toMatchObject({ description: expect.stringContaining('hints'), default: 'destructive' });
  expect(columns.additionalProperties.properties.hidden.description).toMatch(/never leaves/);
  expect(limits.properties.maxRows.default).toBe(1000);
});

test.each([
  ['procgate.yaml', 'version: 2\nnames: [a]\nnovel: true\n', 'procgate.yaml:1: version'],
  ['procgate.lock.json', '{ "novel": true, "version": 2 }', 'procgate.lock.json'],
])('a newer %s gets one message, and is left alone', async (name, text, place) => {
  const project = scratch({ from: 'examples/shop/postgres', files: { [name]: text } });
  for (const command of ['list', 'scan', 'init'])
    expect(await project.fails(command)).toBe(
      `${place}: format 2 needs a newer procgate, since this one reads format 1. Upgrade procgate.\n`,
    );
  expect(project.read(name)).toBe(text);
});
