import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';

const root = mkdtempSync(path.join(tmpdir(), 'procgate-bench-'));
process.once('exit', () => rmSync(root, { recursive: true, force: true }));

/** A new folder with these files, which is removed at exit. */
export function scratchFolder(files: Record<string, string> = {}): string {
  const folder = mkdtempSync(root + path.sep);
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    writeFileSync(path.join(folder, name), text);
  }
  return folder;
}
