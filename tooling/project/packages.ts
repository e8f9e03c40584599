import { existsSync } from 'node:fs';
import path from 'node:path';

/** A package's folder in the nearest node_modules. Unlike Node's own look-up, this follows no link and finds nothing global. */
export function installedIn(folder: string, name: string): string | undefined {
  const [candidate, parent] = [path.join(folder, 'node_modules', name), path.dirname(folder)];
  if (existsSync(candidate)) return candidate;
  return parent === folder ? undefined : installedIn(parent, name);
}
