import { z } from 'zod';
import { ProcgateError } from './errors.ts';
import type { Field, ValueType } from './value-type.ts';

export const LOCK_VERSION = 1;

const common = { sql: z.string(), nullable: z.boolean().optional() };
const literal = z.union([z.string(), z.number(), z.boolean()]);
const count = z.int().nonnegative().optional();

const qualifiedName = z.strictObject({ schema: z.string(), name: z.string() }).optional();

const field: z.ZodType<Field> = z.strictObject({
  name: z.string(),
  member: z.string().optional(),
  type: z.lazy(() => valueType),
  description: z.string().optional(),
  required: z.boolean().optional(),
  filled: z.enum(['always', 'default']).optional(),
});

const valueType: z.ZodType<ValueType> = z.discriminatedUnion('kind', [
  z.strictObject({ ...common, kind: z.enum(['boolean', 'uuid', 'json', 'cursor', 'any']) }),
  z.strictObject({ ...common, kind: z.literal('integer'), bits: z.literal([8, 16, 32, 54, 64]) }),
  z.strictObject({
    ...common,
    kind: z.literal('decimal'),
    precision: count,
    scale: z.int().optional(),
    bits: z.literal([32, 64]).optional(),
  }),
  z.strictObject({ ...common, kind: z.literal('float'), bits: z.literal([32, 64]) }),
  z.strictObject({
    ...common,
    kind: z.literal('text'),
    length: count,
    encoding: z.string().optional(),
    digits: z.boolean().optional(),
  }),
  z.strictObject({ ...common, kind: z.literal('binary'), length: count }),
  z.strictObject({
    ...common,
    kind: z.enum(['date', 'time', 'datetime']),
    scale: count,
    zoned: z.boolean().optional(),
    asWritten: z.boolean().optional(),
    legacy: z.enum(['datetime', 'smalldatetime']).optional(),
  }),
  z.strictObject({
    ...common,
    kind: z.literal('enum'),
    values: z.array(z.string()),
    literals: z.array(literal).optional(),
  }),
  z.strictObject({ ...common, kind: z.enum(['array', 'map']), items: z.lazy(() => valueType) }),
  z.strictObject({
    ...common,
    kind: z.literal('record'),
    fields: z.array(field),
    composite: qualifiedName,
    table: qualifiedName,
  }),
]);

const parameter = z.strictObject({
  /** Without `@`. Empty for a PostgreSQL parameter that has no name. */
  name: z.string(),
  type: valueType,
  /** Absent for an input. SQL Server's OUTPUT is `inout`. */
  mode: z.enum(['inout', 'out', 'variadic']).optional(),
  /** Present if the parameter may be left out. `value` is given where the default is a constant. */
  default: z.strictObject({ value: literal.nullable().optional() }).optional(),
  description: z.string().optional(),
});

/** Or a provider's method, with its class as the schema. */
const procedure = z.strictObject({
  schema: z.string(),
  name: z.string(),
  kind: z.enum(['procedure', 'function', 'method']),
  description: z.string().optional(),
  parameters: z.array(parameter),
  /** Its statements may be saved one by one, so an error need not undo them. Always so on SQL Server. */
  commits: z.boolean().optional(),
  /** It returns PostgreSQL cursors, which live only inside a transaction. */
  cursors: z.boolean().optional(),
  /** The first result set, where its shape is known. */
  columns: z.array(z.strictObject({ name: z.string(), type: valueType })).optional(),
  /** It may set session context, which Babelfish's reset does not clear. */
  setsContext: z.boolean().optional(),
  /** The columns are from a call, since the server could not describe them. */
  recorded: z.boolean().optional(),
  /** EXECUTE may not be enough: it runs dynamic SQL or DDL, or on PostgreSQL is not SECURITY DEFINER. */
  callerRights: z.boolean().optional(),
  /** It runs SQL that it builds, which an argument may be joined into. Known on SQL Server alone. */
  dynamicSql: z.boolean().optional(),
  /** A method's file, as the config names it. */
  file: z.string().optional(),
  /** Where among a method's arguments its CallContext goes. */
  contextAt: count,
  /** Absent for a method that returns nothing. */
  returns: valueType.optional(),
  /** The procedures that a method calls. */
  calls: z.array(z.string()).optional(),
  /** Why it cannot be a tool, and what to do. */
  problem: z.string().optional(),
  /** What is less exact about its tool, and what to do. */
  note: z.string().optional(),
});

const lock = z.strictObject({
  version: z.literal(LOCK_VERSION),
  engine: z.enum(['sqlserver', 'postgres']),
  procedures: z.array(procedure),
  methods: z.array(procedure).optional(),
});

export type Parameter = z.infer<typeof parameter>;
export type Procedure = z.infer<typeof procedure>;
export type Lock = z.infer<typeof lock>;
export type Engine = Lock['engine'];

/** All that could be a tool. */
export function routinesOf({ procedures, methods = [] }: Lock): Procedure[] {
  return [...procedures, ...methods];
}

/** Checks a lock, and puts its keys in one order. */
export function parseLock(data: unknown): Lock {
  const result = lock.safeParse(data);
  if (result.success) return result.data;
  const { path, message } = result.error.issues[0]!;
  throw new ProcgateError(`${path.join('.')}: ${message}`);
}
