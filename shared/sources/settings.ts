import { suggest } from '../registry/suggest.ts';
import { badUrl, folded, HOST_NAMES, pairsOf, QUOTE_IT } from './url.ts';

/** A setting's own name, with the other names that drivers know it by. */
export type Synonyms<Name extends string> = Record<Name, string[]>;

const SHARED = {
  host: HOST_NAMES,
  port: ['portNumber'],
  database: ['initialCatalog', 'databaseName', 'dbname', 'db'],
  user: ['userId', 'uid', 'username'],
  password: ['pwd'],
  poolSize: ['maxPoolSize', 'maximumPoolSize'],
} satisfies Synonyms<string>;

export type Settings<Name extends string> = Partial<Record<Name | keyof typeof SHARED, string>>;

function refuseSlips({ host, port, database, user, password = '', poolSize }: Settings<never>): void {
  // The server would quote it in its refusal.
  if ([host, port, database, user].some((part) => /\s\w+\s*=|(?:password|pwd)\s*=/i.test(part ?? '')))
    throw badUrl("lacks a semicolon between two settings. For libpq's form with spaces, write a postgres:// URL.");
  if (!password && /[:;]/.test(user ?? '')) throw badUrl('has no password, and a user name that seems to hold one.');
  if (/^[<[{]?your[_-]password(?:_here)?[>\]}]?$|^<password>$/i.test(password))
    throw badUrl('still has a placeholder where the password belongs.');
  if (port && !(/^\d+$/.test(port) && Number(port) < 65_536))
    throw badUrl('must give the port as a number up to 65535.');
  if (poolSize !== undefined && !/^[1-9]\d{0,3}$/.test(poolSize))
    throw badUrl('must give poolSize as a number from 1 to 9999.');
}

/** Reads a URL or a connection string. An unknown setting is refused, since a misspelt `Database` would mean another one. */
export function readSettings<Name extends string>(
  text: string,
  own: Synonyms<Name>,
  ignored: string[],
): Settings<Name> {
  const known = Object.entries<string[]>({ ...SHARED, ...own });
  const names = new Map(known.flatMap(([name, others]) => [name, ...others].map((other) => [folded(other), name])));
  const settings: Record<string, string> = {};
  for (const [given, value] of pairsOf(text)) {
    const name = names.get(folded(given));
    if (name === 'database' && (settings[name] ?? value) !== value) throw badUrl('names two databases.');
    if (name) settings[name] = value;
    else if (!ignored.some((other) => folded(other) === folded(given))) {
      const last = Object.keys(settings).at(-1);
      const hint =
        suggest(given.trim(), known.flat(2)) || ` The options are ${Object.keys(own).join(', ')} and poolSize.`;
      throw badUrl(
        `has an unknown option${last ? ` after its ${last}` : ''}.${hint}${last === 'password' ? ` ${QUOTE_IT}` : ''}`,
      );
    }
  }
  refuseSlips(settings);
  return settings as Settings<Name>;
}

export function flagOf(name: string, value: string | undefined): boolean | undefined {
  if (value === undefined) return undefined;
  if (!/^(?:true|yes|1|false|no|0)$/i.test(value)) throw badUrl(`must give ${name} as true or false.`);
  return /^[ty1]/i.test(value);
}
