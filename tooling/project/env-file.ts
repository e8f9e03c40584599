import { existsSync } from 'node:fs';
import { readText } from '../../shared/project/files.ts';
import { ProcgateError } from '../../shared/registry/errors.ts';

// Node's parseEnv would cut a password at its #, make a line break of the \n in host\north, and on Node 20 miss a
// setting that follows a line of spaces. Each of those ends in the wrong database, so the one line is read here.

export const ENV_FILE = '.env';
export const URL_VARIABLE = 'PROCGATE_DATABASE_URL';
const SETTING = new RegExp(`^(?:export\\s+)?${URL_VARIABLE}\\s*=\\s*(.*)$`);
/** Another spelling of the name, another shell's syntax, or a URL with no name. */
const ATTEMPT =
  /^[^=]*procgate[\W_]?(?:d\w*(?:ur[li]|string)|url|database|db|conn\w*)\b|^\W*(?:[\w:]+:\/\/|(?:server|data source|host)\s*=.*;)/i;
const QUOTED = /^(["'`])(.*?)\1(?:\s+#.*)?$/;

function valueOf(text: string, where: string): string {
  const quoted = QUOTED.exec(text);
  if (quoted) return quoted[1] === '"' ? quoted[2]!.replaceAll('\\"', '"') : quoted[2]!;
  if (/^["'`‘’“”]/.test(text))
    throw new ProcgateError(
      `${where}: ${URL_VARIABLE} must be on one line, with the same straight quote at both ends or none.`,
    );
  // A URL holds no space, but a connection string's password may.
  if (/^[^:]*=.*[^;\s]\s+#/.test(text) || /\s#.*[;@]/.test(text))
    throw new ProcgateError(
      `${where}: the # may begin a comment or be part of ${URL_VARIABLE}. Put the value in quotes.`,
    );
  return text.replace(/(?:^|\s+)#.*/, '');
}

/** The URL that a .env file gives. What looks like a failed try is an error, lest the embedded database be used instead. */
export function urlInEnvFile(file: string): string | undefined {
  const text = readText(file);
  if (text === undefined && existsSync(`${file}.txt`))
    throw new ProcgateError('There is a .env.txt and no .env. Take the .txt off its name.');
  const lines = (text ?? '').split(/\r\n?|\n/).map((line) => line.trim());
  const index = lines.findLastIndex((line) => SETTING.test(line));
  const url = index < 0 ? '' : valueOf(SETTING.exec(lines[index]!)![1]!, `.env:${index + 1}`);
  const attempt = lines.findIndex(
    (line, at) => (!url || at > index) && !line.startsWith('#') && !SETTING.test(line) && ATTEMPT.test(line),
  );
  if (attempt >= 0)
    throw new ProcgateError(`.env:${attempt + 1}: write this line as ${URL_VARIABLE}="…", or remove it.`);
  return url || undefined;
}
