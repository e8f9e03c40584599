import { spawnSync } from 'node:child_process';

const IGNORED = ['.env', '.procgate/', 'node_modules/', 'cdk.out/'];

function bare(pattern: string): string {
  return pattern.trimEnd().replace(/^\/|\/$/g, '');
}

/** The patterns that a .gitignore lacks. One that comes before a `!` line may be undone by it, and does not count. */
export function missingIgnores(text: string): string[] {
  const lines = text.split('\n');
  const certain = lines.slice(lines.findLastIndex((line) => line.startsWith('!')) + 1).map((line) => line.trimEnd());
  // `.env/` would match only a folder.
  return IGNORED.filter((pattern) => !certain.some((line) => line !== '.env/' && bare(line) === bare(pattern)));
}

/** .gitignore does nothing for a file that git has already. */
export function isTracked(folder: string, file: string): boolean {
  return spawnSync('git', ['ls-files', '--error-unmatch', '--', file], { cwd: folder, stdio: 'ignore' }).status === 0;
}
