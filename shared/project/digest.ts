import { createHash } from 'node:crypto';

/** Of a text, or of any other value's JSON. Databases keep it for each applied migration, so it must never change. */
export function digestOf(value: unknown): string {
  return createHash('sha256')
    .update(typeof value === 'string' ? value : JSON.stringify(value))
    .digest('hex');
}
