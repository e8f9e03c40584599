import { CONFIG_FILE } from '../../shared/project/config-file.ts';
import { needsCaller, type Registry } from '../../shared/registry/tool.ts';
import { clientSettings } from '../server/clients.ts';
import type { Listening } from '../server/site.ts';
import { count, table } from './output.ts';

// What `serve` prints about its tools, and about connecting to them.

export function summary({ tools }: Registry): string {
  const guarded = tools.filter(needsCaller).length;
  return (
    count(tools.length - guarded, 'tool') + (guarded > 0 ? ` (and ${guarded} for callers with scopes or claims)` : '')
  );
}

export function welcome(registry: Registry, { claims }: Listening, url: string): string {
  const clients = clientSettings(registry.name, { url }).flatMap(({ client, file, settings, command }) =>
    typeof settings === 'string' ? [] : [[`  ${client}`, command ?? `in ${file}: ${JSON.stringify(settings)}`]],
  );
  const remarks = [
    registry.tools.length === 0 && 'None is enabled yet: see "procgate list" and "procgate enable".',
    claims
      ? `No token is asked for: every caller has the claims ${JSON.stringify(claims)}.`
      : registry.auth && `Callers need a token from ${registry.auth.issuer}.`,
  ];
  return `${[`Serving ${summary(registry)} at ${url}`, ...remarks.filter(Boolean)].join('\n')}

Connect a client over Streamable HTTP:
${table(clients)}

Changes to ${CONFIG_FILE}, the lock and providers apply at once. Ctrl+C stops the server.`;
}
