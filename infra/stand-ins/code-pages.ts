import { createRequire } from 'node:module';
import type iconv from 'iconv-lite';

// Stands in for iconv-lite, whose tables are half a megabyte, and loads it when some text first needs a code page.

let loaded: typeof iconv | undefined;

function library(): typeof iconv {
  return (loaded ??= createRequire(import.meta.url)('./iconv-lite.cjs') as typeof iconv);
}

export const encode: typeof iconv.encode = (...args) => library().encode(...args);
export const decode: typeof iconv.decode = (...args) => library().decode(...args);
export const encodingExists = (encoding: string): boolean => library().encodingExists(encoding);

export default { encode, decode, encodingExists };
