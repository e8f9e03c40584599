import { z } from 'zod';
import { deploy, tenants } from './config-deploy.ts';
import { authKeys, limits, mapOf, name, scope } from './config-parts.ts';
import { ConfigError } from './errors.ts';
import { newerFormat } from './format-version.ts';
import { jsonSchema, keywords } from './json-schema.ts';
import { strictObject } from './strict-object.ts';

export const CONFIG_VERSION = 1;

/** A number that was typed as 007 or 1.10, or is too long for a double. What it means depends on its parameter's type. */
export class SpelledNumber {
  readonly source: string;

  constructor(source: string) {
    this.source = source;
  }
}

const auth = strictObject(authKeys);

const parameter = strictObject({ ...keywords, claim: name.optional(), value: z.unknown().optional() }).refine(
  (entry) => entry.claim === undefined || entry.value === undefined,
  'takes "claim" or "value", not both',
);

const column = strictObject({
  ...keywords,
  hidden: z.boolean().optional(),
  /** The server describes only the first result set, so a name in a later one cannot be checked. */
  laterSet: z.boolean().optional(),
});

const privilege = z.enum(['select', 'insert', 'update', 'delete', 'truncate', 'alter', 'execute', 'usage']);

const tool = strictObject({
  procedure: name.optional(),
  method: name.optional(),
  enabled: z.boolean().default(false),
  description: z.string().optional(),
  effect: z.enum(['read', 'write', 'destructive']).default('destructive'),
  scopes: z.array(scope).default([]),
  audit: z.array(name).default([]),
  confirm: z.boolean().default(false),
  input: z.enum(['parameters', 'json', 'none']).default('parameters'),
  output: z.enum(['rows', 'json', 'text']).default('rows'),
  inputSchema: jsonSchema.optional(),
  otherColumns: z.enum(['shown', 'hidden']).default('shown'),
  parameters: mapOf(parameter),
  columns: mapOf(column),
  grants: z.record(name, z.array(privilege)).optional(),
  limits: limits.optional(),
}).refine((entry) => !entry.procedure !== !entry.method, 'needs either "procedure" or "method"');

const toolName = z.string().regex(/^[\w-]{1,64}$/);

export const configSchema = strictObject({
  version: z.literal(CONFIG_VERSION, { error: `must be ${CONFIG_VERSION}` }),
  name,
  auth: auth.optional(),
  limits: limits.optional(),
  providers: z.array(name).default([]),
  tenants,
  deploy,
  tools: mapOf(tool, toolName, 'a tool name has 1 to 64 letters, digits, "_" or "-"'),
});

export type Config = z.infer<typeof configSchema>;
export type ToolConfig = z.infer<typeof tool>;
export type Auth = z.infer<typeof auth>;
export type Privilege = z.infer<typeof privilege>;
export type Limits = Required<z.infer<typeof limits>>;

export const DEFAULT_LIMITS: Limits = { timeoutSeconds: 20, maxRows: 1000, maxBytes: 100_000, callsPerMinute: 600 };

/** A tool with nothing configured. */
export const BARE_TOOL: ToolConfig = tool.parse({ procedure: 'any' });

function plainMessage(issue: z.core.$ZodRawIssue): string | undefined {
  if (issue.code === 'invalid_value') return `must be one of ${issue.values.join(', ')}`;
  if (issue.code !== 'invalid_type') return undefined;
  if (issue.input === undefined) return 'is missing';
  const expected: Record<string, string> = {
    boolean: 'true or false',
    string: 'text',
    array: 'a list',
    int: 'a whole number',
    number: 'a number',
  };
  return `must be ${expected[issue.expected] ?? 'a map of keys and values'}`;
}

/** zod passes over this key, so its setting would be lost without a word. */
function pathToProto(data: unknown): string[] | undefined {
  for (const [key, child] of Object.entries(typeof data === 'object' ? (data ?? {}) : {})) {
    const rest = key === '__proto__' ? [] : pathToProto(child);
    if (rest) return [key, ...rest];
  }
  return undefined;
}

export function parseConfig(data: unknown): Config {
  const newer = newerFormat(data, CONFIG_VERSION);
  if (newer) throw new ConfigError([{ path: ['version'], message: newer }]);
  const path = pathToProto(data);
  if (path)
    throw new ConfigError([{ path, message: 'cannot be a key. For a column or a parameter, write __PROTO__.' }]);
  const result = configSchema.safeParse(data, { error: plainMessage });
  if (result.success) return result.data;
  throw new ConfigError(result.error.issues.map(({ path, message }) => ({ path: path.map(String), message })));
}
