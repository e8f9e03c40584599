import { cpSync, existsSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { buildSync, type Metafile } from 'esbuild';
import { FOR_NODE } from '../shared/project/bundling.ts';
import { digestOf } from '../shared/project/digest.ts';

export type FunctionName = 'mcp' | 'hook' | 'provision' | 'rotate' | 'claims';

const COMPILED = fileURLToPath(new URL('..', import.meta.url));

let scratch: string | undefined;

function scratchFolder(): string {
  if (!scratch) {
    const folder = (scratch = mkdtempSync(path.join(tmpdir(), 'procgate-bundles-')));
    process.once('exit', () => rmSync(folder, { recursive: true, force: true }));
  }
  return scratch;
}

const UNUSED = './infra/stand-ins/unused.js';

/** Start-up is billed, and most of it is reading code. Azure's libraries are for logins that a tenant cannot have. */
const STAND_INS = {
  '@azure/core-auth': UNUSED,
  '@azure/identity': UNUSED,
  '@js-joda/core': UNUSED,
  '@modelcontextprotocol/server/_shims': UNUSED,
  'iconv-lite': './infra/stand-ins/code-pages.js',
  'readable-stream': 'node:stream',
};

/** Names are left as they are, for the stack traces in the log. */
const COMPACT = {
  absWorkingDir: COMPILED,
  target: 'node24',
  minifySyntax: true,
  minifyWhitespace: true,
  keepNames: false,
  metafile: true,
  logLevel: 'error',
} as const;

function sourcesOf({ metafile }: { metafile: Metafile }): string[] {
  return Object.values(metafile.outputs).flatMap(({ inputs }) => Object.keys(inputs));
}

/** Writes a function's code, split so that it loads only the driver and the clients that it comes to use. Gives its sources. */
export function buildFunction(name: FunctionName, outdir: string): string[] {
  const code = buildSync({
    ...FOR_NODE,
    ...COMPACT,
    entryPoints: [`functions/${name}/index.js`],
    outdir,
    outExtension: { '.js': '.mjs' },
    splitting: true,
    // A package's ES modules, where it has them, since those can be pruned.
    mainFields: ['module', 'main'],
    alias: name === 'mcp' ? STAND_INS : {},
    // The hook runs once a deploy, and uses the clients that Lambda's runtime has.
    external: name === 'hook' ? ['@aws-sdk/*'] : [],
  });
  if (name !== 'mcp') return sourcesOf(code);
  const outfile = path.join(outdir, 'iconv-lite.cjs');
  const codePages = buildSync({ ...COMPACT, bundle: true, platform: 'node', entryPoints: ['iconv-lite'], outfile });
  return [code, codePages].flatMap(sourcesOf);
}

function bundleCode(name: FunctionName): string {
  const outdir = path.join(scratchFolder(), name);
  if (!existsSync(outdir)) buildFunction(name, outdir);
  return outdir;
}

/** A function's folder. Its code is bundled once, and tenants with the same files share one folder, and so one asset. */
export function bundle(name: FunctionName, files?: Record<string, string>): string {
  const code = bundleCode(name);
  if (!files) return code;
  const folder = `${code}-${digestOf(files)}`;
  if (!existsSync(folder)) {
    cpSync(code, folder, { recursive: true });
    for (const [file, text] of Object.entries(files)) writeFileSync(path.join(folder, file), text);
  }
  return folder;
}
