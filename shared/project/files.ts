import { existsSync, lstatSync, readFileSync, realpathSync, renameSync, statSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { ProcgateError } from '../registry/errors.ts';

const UTF8 = new TextDecoder('utf-8', { fatal: true });

/** A file's text, or undefined if there is no such file. */
export function readText(file: string): string | undefined {
  if (!existsSync(file)) return undefined;
  if (statSync(file).isDirectory()) throw new ProcgateError(`${file} is a folder, where procgate expects a file.`);
  const bytes = readFileSync(file);
  try {
    const text = UTF8.decode(bytes);
    if (!text.includes('\0')) return text;
  } catch {
    // Told below.
  }
  throw new ProcgateError(
    `${path.basename(file)} is not UTF-8 text. It may be UTF-16 or in a Windows code page: save it as UTF-8. In Management Studio that is "Save with Encoding", and in PowerShell "Set-Content -Encoding utf8" in place of >.`,
  );
}

export function isLink(file: string): boolean {
  return lstatSync(file, { throwIfNoEntry: false })?.isSymbolicLink() ?? false;
}

/** Writes all of it or nothing, so that a running server never reads half a file. */
export function writeText(file: string, text: string): void {
  const exists = existsSync(file);
  const target = exists ? realpathSync(file) : file;
  const draft = `${target}.${process.pid}.tmp`;
  writeFileSync(draft, text, { mode: exists ? statSync(target).mode : undefined });
  renameSync(draft, target);
}
