import { narrowToTenant } from '../../shared/registry/compile/tenant.ts';
import { messageOf, ProcgateError } from '../../shared/registry/errors.ts';
import type { Registry } from '../../shared/registry/tool.ts';
import { bearerToken } from '../../shared/runtime/identity/token.ts';
import { MCP_PATH } from '../../shared/runtime/mcp/http.ts';
import { secureUrl } from '../doctor/probe.ts';
import { checkRefusal, checkSignIn, readResource, type ResourceMetadata } from '../doctor/sign-in.ts';
import { checkTools } from '../doctor/tools.ts';
import type { Project } from '../project/project.ts';
import { print, printJson, table } from './output.ts';

export interface DoctorOptions {
  token?: string;
  tenant?: string;
  json?: boolean;
}

interface Finding {
  check: string;
  outcome: 'ok' | 'FAILED' | 'skipped';
  detail: string;
}

function registryOf(project: Project, tenant: string | undefined): Registry {
  const file = project.readConfig();
  const registry = project.compile(file);
  return tenant === undefined ? registry : file.locating(() => narrowToTenant(registry, file.config, tenant));
}

/** A check that is given as text cannot be run, and the text says why. */
async function examine(check: string, run: (() => Promise<string>) | string): Promise<Finding> {
  if (typeof run === 'string') return { check, outcome: 'skipped', detail: run };
  return run().then(
    (detail) => ({ check, outcome: 'ok', detail }),
    (error: unknown) => ({ check, outcome: 'FAILED', detail: messageOf(error) }),
  );
}

export async function doctor(
  project: Project,
  address: string,
  { tenant, json, ...options }: DoctorOptions,
): Promise<void> {
  const url = secureUrl(address, 'The endpoint');
  if (url.pathname === '/') url.pathname = MCP_PATH;
  const given = (options.token ?? process.env['PROCGATE_TOKEN'])?.trim();
  const token = given && (bearerToken(given) ?? bearerToken(`Bearer ${given}`));
  if (given && !token) throw new ProcgateError('The token has characters that no access token has. Copy it again.');
  const registry = token && registryOf(project, tenant);

  let metadata: ResourceMetadata | undefined;
  const findings = [
    await examine('refusal', () => checkRefusal(url)),
    await examine('metadata', async () => {
      metadata = await readResource(url);
      return `It names this URL, and the authorization server ${metadata.authorization_servers[0]}.`;
    }),
    await examine('sign-in', metadata ? () => checkSignIn(metadata!) : 'It needs the metadata.'),
    await examine(
      'tools',
      registry ? () => checkTools(url, token, registry) : 'Put an access token in PROCGATE_TOKEN.',
    ),
  ];
  if (findings.some(({ outcome }) => outcome === 'FAILED')) process.exitCode = 1;
  if (json) return printJson({ findings });
  print(table(findings.map(({ check, outcome, detail }) => [outcome, check, detail])));
}
