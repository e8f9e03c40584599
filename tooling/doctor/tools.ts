import { isDeepStrictEqual } from 'node:util';
import { decodeJwt } from 'jose';
import { ProcgateError } from '../../shared/registry/errors.ts';
import type { Registry } from '../../shared/registry/tool.ts';
import { callerOf, mayCall } from '../../shared/runtime/identity/caller.ts';
import { someOf } from '../../shared/sources/grants.ts';
import { listTools } from './probe.ts';

/** Compares what the endpoint lists with what the registry would list to the same caller. */
export async function checkTools(url: URL, token: string, { tools, auth }: Registry): Promise<string> {
  const { status, headers, body } = await listTools(url, token);
  const listed = (body['result'] as { tools?: { name: string }[] } | undefined)?.tools;
  if (!listed)
    throw new ProcgateError(
      `With the token, tools/list gave ${status}. ${headers.get('www-authenticate') ?? JSON.stringify(body)}`,
    );

  // A Cognito pool that the stack made is not in the config, and puts the URL in front of its scopes.
  const caller = callerOf(decodeJwt(token), { issuer: '', audience: url.href, ...auth, resource: url.href });
  const expected = new Map(
    tools
      .filter((tool) => mayCall(caller, tool))
      .map(({ definition }) => [definition.name, JSON.parse(JSON.stringify(definition)) as unknown]),
  );
  const served = new Map(listed.map((definition) => [definition.name, definition]));
  const names = [...new Set([...expected.keys(), ...served.keys()])];
  const differs = (name: string): boolean => !isDeepStrictEqual(expected.get(name), served.get(name));
  const faults = Object.entries({
    'Not served': names.filter((name) => !served.has(name)),
    'Served, and not expected': names.filter((name) => !expected.has(name)),
    'Served differently': names.filter((name) => served.has(name) && expected.has(name) && differs(name)),
  }).flatMap(([what, found]) => (found.length > 0 ? [`${what}: ${someOf(found)}.`] : []));
  if (faults.length > 0) throw new ProcgateError(`${faults.join(' ')} Deploy again, or name the tenant with --tenant.`);
  return `This token is shown ${served.size} of the ${tools.length} tools, each as the registry has it.`;
}
