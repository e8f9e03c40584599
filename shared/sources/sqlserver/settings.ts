import type mssql from 'mssql';
import { isLoopback } from '../../registry/loopback.ts';
import type { Login } from '../../registry/source.ts';
import { flagOf, readSettings, type Settings } from '../settings.ts';
import { badUrl, folded } from '../url.ts';

/** The default of Microsoft's drivers, and twice that of tedious, whose cost is mostly by the packet. */
const PACKET_BYTES = 8000;

const OPTIONS = {
  encrypt: [],
  trustServerCertificate: [],
  instanceName: [],
  serverName: ['hostNameInCertificate'],
  multiSubnetFailover: [],
  readOnlyIntent: ['applicationIntent'],
  appName: ['applicationName', 'app'],
  language: ['currentLanguage'],
  connectTimeout: ['connectionTimeout', 'loginTimeout', 'timeout'],
  integratedSecurity: ['trustedConnection'],
  authentication: [],
};

/** What tools put in the strings that they hand out, and that changes neither the database nor the login. */
const IGNORED =
  `driver provider persistSecurityInfo multipleActiveResultSets marsConnection pooling minPoolSize packetSize
  commandTimeout requestTimeout connectRetryCount connectRetryInterval connectionLifetime loadBalanceTimeout enlist
  workstationId wsid failoverPartner networkLibrary asynchronousProcessing transparentNetworkIpResolution
  poolBlockingPeriod typeSystemVersion`.split(/\s+/);

type Given = Settings<keyof typeof OPTIONS>;

const SERVER = /^(?:tcp:)?\s*(.*?)(?:\\(.*?))?(?:\s*(?:,|(?<!:.*):)\s*(\d{1,5}))?$/is;

function addressOf(given: Given): { server: string; port?: number; instanceName?: string } {
  const [, host, instanceName = given.instanceName, port = given.port] = SERVER.exec(given.host ?? '')!;
  if (!host) throw badUrl('names no server.');
  if (/^(?:np|lpc|admin):/i.test(host)) throw badUrl('must name a server over TCP, as host,port.');
  if (`${host}${instanceName}`.includes(',') || Number(port) > 65_535)
    throw badUrl('must give the port last, as a number up to 65535: host\\instance,port.');
  const server = /^(?:\.|\(\.\)|\(local\))$/i.test(host) ? 'localhost' : host;
  // As in Microsoft's drivers, a port spares the look-up of the instance. JSON and C# double the backslash.
  return port ? { server, port: Number(port) } : { server, instanceName: instanceName?.replace(/^\\/, '') };
}

function loginOf(given: Given): Pick<mssql.config, 'user' | 'password' | 'domain'> {
  const { user, password, integratedSecurity = 'no', authentication = 'SqlPassword' } = given;
  if (!user || /^(?:true|yes|sspi)$/i.test(integratedSecurity) || folded(authentication) !== 'sqlpassword')
    throw badUrl(
      'must name a SQL login and its password. procgate cannot use Integrated Security or Entra ID for the database.',
    );
  const [, domain, name] = /^(?:(.+)\\)?(.*)$/s.exec(user)!;
  return { user: name, password, domain };
}

function optionsOf(given: Given): mssql.IOptions {
  const encrypt = given.encrypt?.toLowerCase().replace('mandatory', 'true').replace('optional', 'false');
  const intent = given.readOnlyIntent?.replace(/^readonly$/i, 'true').replace(/^readwrite$/i, 'false');
  return {
    appName: given.appName ?? 'procgate',
    packetSize: PACKET_BYTES,
    encrypt: encrypt === 'strict' ? encrypt : (flagOf('encrypt', encrypt) ?? true),
    trustServerCertificate: flagOf('trustServerCertificate', given.trustServerCertificate) ?? false,
    multiSubnetFailover: flagOf('multiSubnetFailover', given.multiSubnetFailover),
    readOnlyIntent: flagOf('readOnlyIntent', intent),
    language: given.language,
    // Azure's JDBC strings give a wildcard, which the host's own name is checked against anyway.
    serverName: given.serverName?.startsWith('*') ? undefined : given.serverName,
  };
}

export function sqlServerSettings(text: string, login?: Login): mssql.config {
  if (/[=/@]\s*\(localdb\)/i.test(text))
    throw badUrl('names LocalDB, which takes no TCP connections. Use SQL Server Express or Developer, with TCP/IP on.');
  const given = { ...readSettings(text, OPTIONS, IGNORED), ...login };
  const { instanceName, ...address } = addressOf(given);
  const seconds = Number(given.connectTimeout);
  return {
    ...address,
    ...loginOf(given),
    ...(given.poolSize && { pool: { max: Number(given.poolSize) } }),
    ...(seconds > 0 && { connectionTimeout: seconds * 1000 }),
    database: given.database || undefined,
    options: { ...optionsOf(given), instanceName },
  };
}

/** A server on this machine whose certificate goes unchecked gains nothing from TLS, and may lack it. */
export function demandsTls({ server, options }: mssql.config): boolean {
  return options?.encrypt === true && !(options.trustServerCertificate && isLoopback(server));
}
