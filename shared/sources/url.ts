import { ProcgateError } from '../registry/errors.ts';
import type { Engine } from '../registry/lock.ts';

/** Each under the name that it was given, in their order. */
export type Pairs = [name: string, value: string][];

export const HOST_NAMES = ['server', 'dataSource', 'address', 'addr', 'networkAddress'];
const PAIR = /([^=;]+)=\s*(?:"((?:[^"]|"")*)"|'((?:[^']|'')*)'|\{((?:[^}]|\}\})*)\}|([^;]*?))\s*(?:;[\s;]*|$)/gy;
/** JDBC's and Prisma's form, in which settings follow the server after semicolons. */
const SERVER_THEN_PAIRS = /^(?:jdbc:)?sqlserver:\/\/([^/@;:]*(?::\d+)?);/i;
export const QUOTE_IT = 'Put a password that holds ; in quotes.';

/** No message about a URL quotes any of it, since a typo can move the password into any part. */
export function badUrl(problem: string): ProcgateError {
  return new ProcgateError(`PROCGATE_DATABASE_URL ${problem}`);
}

/** `Trust Server Certificate`, `trust_server_certificate` and `trustServerCertificate` are one name. */
export function folded(name: string): string {
  return name.replace(/[\s_]/g, '').toLowerCase();
}

function pairsOfString(text: string): Pairs {
  const matches = [...text.matchAll(PAIR)];
  if (matches.map(([whole]) => whole).join('') !== text) throw badUrl(`has a part that is not name=value. ${QUOTE_IT}`);
  return matches.map(([, name, double, single, braced, bare]) => [
    name!,
    bare ?? double?.replaceAll('""', '"') ?? single?.replaceAll("''", "'") ?? braced!.replaceAll('}}', '}'),
  ]);
}

function pairsOfUrl(text: string): Pairs {
  try {
    const url = new URL(text.replace(/^jdbc:/i, '').replaceAll('\\', '%5C'));
    const hasUser = url.username || url.searchParams.has('user');
    if (text.includes('#') || url.pathname.includes('@') || (!hasUser && url.search.includes('@')))
      throw new URIError('stray');
    const { hostname, port, username: user, password, pathname } = url;
    const parts = { host: hostname.replace(/^\[|\]$/g, ''), port, user, password, database: pathname.slice(1) };
    const given = Object.entries(parts).filter(([, value]) => value);
    return [...given.map(([name, value]): Pairs[0] => [name, decodeURIComponent(value)]), ...url.searchParams];
  } catch {
    throw badUrl(
      'is not a valid URL. In a user name, a password or a database, write # as %23, / as %2F, ? as %3F and % as %25. Write a port as host:port.',
    );
  }
}

export function pairsOf(text: string): Pairs {
  const [start, server] = SERVER_THEN_PAIRS.exec(text) ?? [];
  if (start) return [['host', server!], ...pairsOfString(text.slice(start.length))];
  return /^[\w:]+:\/\//.test(text) ? pairsOfUrl(text) : pairsOfString(text);
}

export function engineOf(url: string): Engine {
  const text = url.trim();
  if (/^(?:jdbc:)?postgres(?:ql)?:\/\//i.test(text)) return 'postgres';
  if (/^(?:mssql|(?:jdbc:)?sqlserver):\/\//i.test(text)) return 'sqlserver';
  if (/^["']/.test(text)) throw badUrl('begins with a quote. The "set" of Windows keeps quotes: leave them out.');
  const given = new Map(/^[\w ]+=/.test(text) ? pairsOfString(text).map(([name, value]) => [folded(name), value]) : []);
  if (!['host', ...HOST_NAMES].some((name) => given.has(folded(name))))
    throw badUrl(
      'must be mssql://user:password@host:1433/database, postgres://user:password@host:5432/database, or a connection string with "Server=" or "Host=".',
    );
  if (given.has('driver')) return /postgres/i.test(given.get('driver')!) ? 'postgres' : 'sqlserver';
  if (given.has('initialcatalog')) return 'sqlserver';
  // Npgsql has these, and Microsoft's drivers do not.
  const isNpgsql = ['host', 'port', 'username', 'sslmode'].some((name) => given.has(name));
  return isNpgsql && given.get('port') !== '1433' ? 'postgres' : 'sqlserver';
}
