import { z } from 'zod';
import { authKeys, limits, mapOf, name, orEmpty, scope } from './config-parts.ts';
import { strictObject } from './strict-object.ts';

// The keys that only synthesis reads.

/** It goes into the names of a stack, a proxy, a database and a login, so it keeps to what all of them allow. */
export const DEPLOYED_NAME = /^(?=.{1,24}$)[a-z][a-z\d]*(?:-[a-z\d]+)*$/;
export const DEPLOYED_NAME_RULE =
  'a name here has 1 to 24 lower-case letters, digits and single hyphens, and starts with a letter';

const deployedName = z.string().regex(DEPLOYED_NAME);
const version = z
  .string({ error: 'must be text, so put it in quotes' })
  .regex(/^\d+(?:\.\w+)*$/, 'must be an engine version, such as "17.9" or "15.00.4455.2.v1"');

const instanceKeys = {
  size: z
    .string()
    .regex(
      /^[a-z]\w+\.(?:micro|small|medium|large|\d*xlarge)$/,
      'must be an instance size without "db.", such as m5.large',
    )
    .optional(),
  version: version.optional(),
  edition: z.enum(['express', 'web', 'standard', 'enterprise']).optional(),
  multiAz: z.boolean().optional(),
  storageGb: z.int().min(20).optional(),
};

const sharedInstance = strictObject({ ...instanceKeys, capacity: z.int().min(1).max(30).optional() });

const existing = strictObject({
  instance: name.optional(),
  cluster: name.optional(),
  version,
  host: name,
  port: z.int().min(1).max(65_535).optional(),
  name,
  vpc: name,
  subnets: z.array(name).min(2, 'needs two subnets or more, in different zones'),
  securityGroup: name,
  adminSecret: name,
  adminSecretKey: name.optional(),
  login: z
    .string()
    .regex(/^[A-Za-z_]\w{0,62}$/, 'must be up to 63 letters, digits and "_"')
    .optional(),
  migrate: z.boolean().default(false),
  reachesAws: z.boolean().default(false),
  connectionsPercent: z.int().min(1).max(100).default(20),
});

const database = strictObject({
  dedicated: orEmpty(strictObject(instanceKeys)).optional(),
  shared: name.optional(),
  existing: existing.optional(),
  move: z.boolean().default(false),
}).refine(
  (homes) => [homes.dedicated, homes.shared, homes.existing].filter(Boolean).length <= 1,
  'takes one of "dedicated", "shared" and "existing"',
);

export const tenant = strictObject({
  database: orEmpty(database),
  proxy: z.boolean().default(true),
  auth: strictObject(z.object(authKeys).partial().shape).optional(),
  cognito: orEmpty(
    strictObject({
      callbackUrls: z.array(z.url()).min(1).optional(),
      machines: mapOf(z.array(scope), deployedName, DEPLOYED_NAME_RULE),
    }),
  ).optional(),
  domain: strictObject({
    name: z.string().regex(/^[a-z\d.-]+$/, 'must be a host name in lower case'),
    certificate: name,
    hostedZone: name.optional(),
  }).optional(),
  tools: z.array(name).optional(),
  limits: limits.optional(),
  concurrency: z.int().positive().default(10),
  requestsPerSecond: z.int().positive().default(50),
  environment: mapOf(
    z.string(),
    z.string().regex(/^(?!PROCGATE_|AWS_|LAMBDA_|NODE_)[A-Za-z]\w+$/),
    'a variable has letters, digits and "_", and does not begin with PROCGATE_, AWS_, LAMBDA_ or NODE_',
  ),
  secrets: z.array(name).default([]),
  outbound: z.array(z.int().min(1).max(65_535)).default([]),
  alarmTopic: name.optional(),
  tags: mapOf(z.string()),
}).refine((entry) => !entry.auth || !entry.cognito, 'takes "auth" or "cognito", not both');

export const tenants = mapOf(orEmpty(tenant), deployedName, DEPLOYED_NAME_RULE);

export const deploy = orEmpty(
  strictObject({
    instances: mapOf(orEmpty(sharedInstance), deployedName, DEPLOYED_NAME_RULE),
    zones: z
      .array(z.string().regex(/^[a-z-]+-\d+[a-z]$/, "must be a zone's name, such as us-east-1a, and not its id"))
      .min(2)
      .optional(),
    proxyQuota: z.int().positive().default(20),
  }),
);

export type TenantConfig = z.infer<typeof tenant>;
export type ExistingDatabase = z.infer<typeof existing>;
export type InstanceConfig = z.infer<typeof sharedInstance>;
