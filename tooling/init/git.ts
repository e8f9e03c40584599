import { spawnSync } from 'node:child_process';

const IGNORED = ['.env', '.procgate/', 'node_modules/', 'cdk.out/'];

function bare(pattern: string): string {
  return pattern.replace(/^\/|\/$/g, '');
}

/** The patterns that a .gitignore lacks. One that comes before a `!` line may be undone by it, and does not count. */
export function missingIgnores(text: string): string[] {
  // git drops trailing spaces, and no other blank.
  const lines = text.split(/\r?\n/).map((line) => line.replace(/ +$/, ''));
  const certain = lines.slice(lines.findLastIndex((line) => line.startsWith('!')) + 1);
  // A line that ends in a slash matches only a folder.
  const covers = (line: string, pattern: string): boolean =>
    bare(line) === bare(pattern) && (pattern.endsWith('/') || !line.endsWith('/'));
  return IGNORED.filter((pattern) => !certain.some((line) => covers(line, pattern)));
}

/** .gitignore does nothing for a file that git has already. */
export function isTracked(folder: string, file: string): boolean {
  return spawnSync('git', ['ls-files', '--error-unmatch', '--', file], { cwd: folder, stdio: 'ignore' }).status === 0;
}
