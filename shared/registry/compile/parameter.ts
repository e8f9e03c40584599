import type { Path, Report } from '../errors.ts';
import type { JsonSchema } from '../json-schema.ts';
import type { Parameter } from '../lock.ts';
import type { ValueRule } from '../tool.ts';
import type { ValueType } from '../value-type.ts';
import { checkValue, jsonForm, takesJsonText } from '../values/check.ts';
import { LongNumber } from '../values/json.ts';
import { loosen } from '../values/loosen.ts';
import { Problems } from '../values/problems.ts';
import { schemaProblem } from '../values/validate.ts';
import { checkApplicable, checkWithinJson } from './applicable.ts';
import { inputTypeSchema } from './input-type.ts';
import { constrains, narrow } from './narrow.ts';
import { refusingNulls } from './nulls.ts';

export function ruleFor(type: ValueType, keywords: JsonSchema): ValueRule {
  return constrains(keywords) ? { type, constraints: refusingNulls(keywords, type) } : { type };
}

/** Reports a value from the config that its parameter would refuse. */
export function checkExample(value: unknown, rule: ValueRule, path: Path, report: Report): void {
  if (rule.constraints && schemaProblem(rule.constraints)) return;
  const problems = new Problems();
  checkValue(value, rule, JSON.stringify(value), problems);
  for (const line of problems.lines) report(path, line);
}

/** Reports keywords that could not work, so that no configured check is silently skipped. */
export function checkConstraints(rule: ValueRule, report: Report): void {
  const { type, constraints } = rule;
  if (!constraints) return;
  const problem = schemaProblem(constraints);
  if (problem) return report([], problem);
  checkApplicable(constraints, type, [], report);
  if (takesJsonText(rule)) return;
  for (const option of constraints.enum ?? []) checkExample(option, { type }, ['enum'], report);
}

export function documentSchema(configured: JsonSchema | undefined, report: Report): JsonSchema {
  const schema: JsonSchema = { type: 'object', ...configured };
  const problem =
    schema.type === 'object' ? schemaProblem(schema) : 'must have "type: object", as tool arguments are an object';
  if (problem) report(['inputSchema'], problem);
  else checkWithinJson(schema, ['inputSchema'], report);
  return schema;
}

/** The procedure's default as an agent would send it, if that is a value it may send. */
function publishedDefault({ default: fallback, type }: Parameter, rule: ValueRule): unknown {
  if (fallback?.value === undefined || fallback.value === null || takesJsonText(rule)) return undefined;
  if (rule.constraints && schemaProblem(rule.constraints)) return undefined;
  const problems = new Problems();
  const value = loosen(jsonForm(checkValue(fallback.value, rule, '', problems), type), rule.constraints);
  return problems.count || value instanceof LongNumber ? undefined : value;
}

export function propertySchema(parameter: Parameter, keywords: JsonSchema, rule: ValueRule): JsonSchema {
  const retyped =
    keywords.type !== undefined && keywords.type !== 'string' && ['text', 'json'].includes(parameter.type.kind);
  const { description: hint, ...own } = retyped ? ({} as JsonSchema) : inputTypeSchema(parameter.type);
  const { description = parameter.description, ...configured } = keywords;
  const schema = narrow(own, configured);
  if (schema.type === 'array') schema.items ??= {};
  const text = [description && hint ? description.replace(/(?<![.!?])$/, '.') : description, hint]
    .filter(Boolean)
    .join(' ');
  const fallback = publishedDefault(parameter, rule);
  return { ...schema, ...(text && { description: text }), ...(fallback !== undefined && { default: fallback }) };
}
