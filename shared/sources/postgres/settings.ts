import type pg from 'pg';
import { parseIntoClientConfig } from 'pg-connection-string';
import { isLoopback } from '../../registry/loopback.ts';
import type { Login } from '../../registry/source.ts';
import { flagOf, readSettings, type Settings } from '../settings.ts';
import { badUrl } from '../url.ts';

const OPTIONS = {
  sslmode: [],
  ssl: [],
  sslrootcert: ['rootCertificate'],
  sslcert: ['sslCertificate'],
  sslkey: [],
  sslnegotiation: [],
  trustServerCertificate: [],
  channel_binding: [],
  search_path: ['currentSchema', 'schema'],
  options: [],
  application_name: [],
  statement_timeout: [],
  lock_timeout: [],
  idle_in_transaction_session_timeout: [],
};

/** The server reads these, units and all. */
const SESSION = ['search_path', 'statement_timeout', 'lock_timeout', 'idle_in_transaction_session_timeout'] as const;

/** What tools put in the strings that they hand out, and that changes neither the database nor the login. */
const IGNORED = `driver pooling minPoolSize minimumPoolSize timeout connectTimeout commandTimeout keepalive pgbouncer
  includeErrorDetail persistSecurityInfo connectionLifetime connectionIdleLifetime clientEncoding`.split(/\s+/);

type Given = Settings<keyof typeof OPTIONS>;

/** Every mode but two verifies the certificate. That is said outright, since pg is about to weaken the others. */
function sslModeOf({ sslmode, ssl, trustServerCertificate }: Given): string | undefined {
  const implied = ssl === undefined ? undefined : flagOf('ssl', ssl) ? 'require' : 'disable';
  const mode = (sslmode ?? implied)?.toLowerCase().replace('-', '');
  if (mode === 'disable') return mode;
  if (mode !== undefined && !['noverify', 'allow', 'prefer', 'require', 'verifyca', 'verifyfull'].includes(mode))
    throw badUrl('has an unknown sslmode. Use verify-full, no-verify or disable.');
  const trusts = flagOf('trustServerCertificate', trustServerCertificate) && !mode?.startsWith('verify');
  if (mode === 'noverify' || trusts) return 'no-verify';
  return mode && 'verify-full';
}

function tlsOf(given: Given): pg.ClientConfig {
  const { sslrootcert, sslcert, sslkey, sslnegotiation } = given;
  const all = Object.entries({ sslmode: sslModeOf(given), sslrootcert, sslcert, sslkey, sslnegotiation });
  const query = new URLSearchParams(all.filter((pair): pair is [string, string] => Boolean(pair[1])));
  try {
    return parseIntoClientConfig(`postgres://?${query.toString()}`);
  } catch {
    throw badUrl('names a certificate file that cannot be read.');
  }
}

export function postgresSettings(text: string, login?: Login): pg.PoolConfig {
  const given = { ...readSettings(text, OPTIONS, IGNORED), ...login };
  // Npgsql takes the port with the host.
  const [, host, port = given.port] = /^(.*?)(?:(?<!:.*):(\d+))?$/s.exec(given.host ?? '')!;
  if (host!.includes(',')) throw badUrl('must name one host, and give its port as host:port.');
  // pg falls back on PGHOST.
  const reached = host || process.env['PGHOST'];
  const local = !reached || reached.startsWith('/') || isLoopback(reached);
  const forSession = SESSION.flatMap((name) =>
    given[name] ? [`-c ${name}=${given[name].replace(/[\s\\]/g, '\\$&')}`] : [],
  );
  return {
    ssl: !local,
    ...tlsOf(given),
    host,
    port: Number(port) || undefined,
    database: given.database,
    user: given.user,
    password: given.password,
    max: Number(given.poolSize) || undefined,
    application_name: given.application_name ?? 'procgate',
    options: [given.options, ...forSession].filter(Boolean).join(' '),
    enableChannelBinding: /^(?:require|prefer)$/i.test(given.channel_binding ?? ''),
  };
}
