import { ProcgateError } from '../../shared/registry/errors.ts';
import { ENV_FILE, URL_VARIABLE } from '../project/env-file.ts';
import { withLines } from './lines.ts';

export const EMPTY_ENV = `# With no URL, the project runs on the embedded database.
# ${URL_VARIABLE}='mssql://user:password@host:1433/database'
`;

/** Neither has escapes. Single quotes come first, since a shell that reads the file expands nothing in them. */
const QUOTES = ["'", '`'];

/** The text of .env with a URL added, so that it reads back as it is. */
export function withUrl(text: string, url: string): string {
  // Inside a value, a quote ends it only where a comment seems to follow.
  const quote =
    QUOTES.find((mark) => !url.includes(mark)) ?? QUOTES.find((mark) => !new RegExp(`${mark}\\s+#`).test(url));
  if (quote && /^.*$/.test(url)) return withLines(text, [`${URL_VARIABLE}=${quote}${url}${quote}`]);
  throw new ProcgateError(
    `${ENV_FILE} cannot hold a URL with a line break, or with both ' and \` before a spaced #. Percent-encode those in a URL, or set ${URL_VARIABLE} in the environment.`,
  );
}
