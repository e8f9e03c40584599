import { mkdtempSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { buildFunction } from '../dist/infra/bundles.js';

// A cold start reads the entry and one driver. docs/performance.md has these limits.

const MAX_BYTES = { all: 2_500_000, coldStart: 1_200_000 };

const OURS = /^(?:functions|infra\/stand-ins|shared\/(?:provider|registry|runtime|sources))\//;
const SCOPES = ['@aws', '@aws-sdk', '@smithy'];
const PACKAGES = {
  runtime: '@cfworker/json-schema fastest-levenshtein iconv-lite safer-buffer',
  mcp: '@modelcontextprotocol/core @modelcontextprotocol/server @opentelemetry/api zod',
  aws: 'bowser mnemonist obliterator',
  sqlserver: `@tediousjs/connection-string bl debug has-flag inherits js-md4 ms mssql native-duplexpair sprintf-js
    supports-color tarn tedious`,
  postgres: `pg pg-cloudflare pg-connection-string pg-int8 pg-pool pg-protocol pg-types pgpass postgres-array
    postgres-bytea postgres-date postgres-interval split2 xtend`,
};

const folder = mkdtempSync(path.join(tmpdir(), 'procgate-test-'));
afterAll(() => rmSync(folder, { recursive: true }));
const sources = buildFunction('mcp', folder);

test('the bundle holds only code that serves a request', () => {
  const allowed = [...SCOPES, ...Object.values(PACKAGES).flatMap((names) => names.split(/\s+/))];
  const isAllowed = (file) => {
    const inPackage = /.*node_modules\/(.*)/.exec(file)?.[1];
    return inPackage ? allowed.some((name) => inPackage.startsWith(`${name}/`)) : OURS.test(file);
  };
  expect(sources).toContain('functions/mcp/handler.js');
  expect(sources.filter((file) => !isAllowed(file))).toEqual([]);
});

test('the bundle keeps within its size', () => {
  const files = readdirSync(folder);
  const withImports = (file) => [
    file,
    ...(readFileSync(path.join(folder, file), 'utf8').match(/(?<=(?:from|import)"\.\/)[^"]+/g) ?? []).flatMap(
      withImports,
    ),
  ];
  const bytesOf = (names) => [...new Set(names)].reduce((sum, file) => sum + statSync(path.join(folder, file)).size, 0);
  expect(bytesOf(files)).toBeLessThan(MAX_BYTES.all);
  for (const driver of ['sqlserver', 'postgres']) {
    const read = ['index.mjs', files.find((file) => file.startsWith(driver))].flatMap(withImports);
    expect(read).toContainEqual(expect.stringMatching(/^chunk-/));
    expect(bytesOf(read)).toBeLessThan(MAX_BYTES.coldStart);
  }
});
