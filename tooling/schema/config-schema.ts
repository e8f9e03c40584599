import { z } from 'zod';
import { configSchema, DEFAULT_LIMITS } from '../../shared/registry/config.ts';
import { keywords, type JsonSchema, type TypeName } from '../../shared/registry/json-schema.ts';
import { GROUPS, KEYWORDS } from './descriptions.ts';

function descriptionsOf(keys: string[]): Record<string, string> {
  const takesKeywords = keys.includes('$ref');
  const own = takesKeywords ? keys.filter((key) => !(key in keywords)) : keys;
  const group = own.length === 0 ? {} : GROUPS.find((candidate) => own.every((key) => key in candidate));
  if (!group) throw new Error(`No group in tooling/schema/descriptions.ts describes all of ${own.join(', ')}.`);
  return takesKeywords ? { ...KEYWORDS, ...group } : group;
}

function allows(schema: JsonSchema, type: TypeName): boolean {
  return [schema.type].flat().includes(type);
}

/** zod cannot see that `strictObject` refuses other keys, that `orEmpty` needs none, or what `compile` fills in. */
function finish(_key: string, node: JsonSchema | null): JsonSchema | null {
  if (!node?.properties || !allows(node, 'object')) return node;
  const descriptions = descriptionsOf(Object.keys(node.properties));
  const defaults: Record<string, number> = DEFAULT_LIMITS;
  const properties = Object.entries(node.properties).map(([key, schema]) => [
    key,
    { description: descriptions[key], default: defaults[key], ...schema },
  ]);
  const required = node.required?.filter((key) => !allows(node.properties![key]!, 'null'));
  return {
    ...node,
    properties: Object.fromEntries(properties),
    required: required?.length ? required : undefined,
    additionalProperties: false,
  };
}

/** In draft 7, which every YAML editor reads. */
export function configJsonSchema(): JsonSchema {
  const generated = z.toJSONSchema(configSchema, {
    target: 'draft-7',
    io: 'input',
    override({ zodSchema, jsonSchema }) {
      // `orEmpty`: a key with nothing after it.
      if (zodSchema instanceof z.ZodPipe) Object.assign(jsonSchema, { type: ['object', 'null'] });
    },
  });
  return { title: 'procgate.yaml', ...(JSON.parse(JSON.stringify(generated), finish) as JsonSchema) };
}
