import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { buildSync } from 'esbuild';

// A step of `npm run build`. The page ships as two files, so that none of its libraries is a dependency.

const OUTPUT = 'dist/tooling/designer/ui';

const { metafile } = buildSync({
  entryPoints: { app: 'tooling/designer/ui/main.tsx' },
  outdir: OUTPUT,
  bundle: true,
  minify: true,
  format: 'esm',
  target: 'es2023',
  legalComments: 'none',
  metafile: true,
});

const folders = Object.keys(metafile.inputs).flatMap((file) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(file) ?? []);
const notices = [...new Set(folders)].toSorted().map((folder) => {
  const { name, license } = JSON.parse(readFileSync(path.join(folder, 'package.json'), 'utf8')) as Record<
    string,
    string
  >;
  const file = readdirSync(folder).find((entry) => /^(?:un)?licen[cs]e/i.test(entry));
  return `${name} (${license})\n\n${file ? readFileSync(path.join(folder, file), 'utf8') : ''}`;
});
writeFileSync(path.join(OUTPUT, 'licences.txt'), notices.join('\n\n'));
