import { EXPIRED, until } from '../../registry/deadline.ts';
import { CallFailure, Undeliverable } from '../../registry/source.ts';
import { isWrapped, type Tool } from '../../registry/tool.ts';
import { satisfies } from '../../registry/values/validate.ts';
import { Budget } from '../results/budget.ts';
import { numberAsString, shapeEmbedded } from '../results/embedded.ts';
import type { Result } from '../results/shape.ts';
import { refuseIfMisspelt, watchingSpellings } from '../results/spelling.ts';
import type { Services } from '../services.ts';
import { MethodCall } from './context.ts';
import type { MethodRequest } from './database-calls.ts';
import { toArgument, toResult } from './values.ts';

function resultOf(
  returned: unknown,
  { procedure: { returns }, output, definition, limits }: Tool,
  replyBytes: number,
): Result {
  if (!returns) return { kind: 'text', text: 'Done.', rows: 0 };
  const rules = watchingSpellings(output);
  const shaped = shapeEmbedded(toResult(returned, returns, rules), rules, 'document');
  refuseIfMisspelt(rules);
  const value = output.asString.includes('result') ? numberAsString(shaped) : shaped;
  const rows = Array.isArray(value) ? value.length : 1;
  const document = isWrapped(returns) ? { result: value } : value;
  const json = JSON.stringify(document);
  new Budget(limits.maxBytes, replyBytes).requireRoomFor(json);
  if (output.mode === 'text')
    return { kind: 'text', text: typeof value === 'string' ? value : JSON.stringify(value), rows };
  if (output.constrained.length > 0 && !satisfies(document, definition.outputSchema!))
    throw new Undeliverable("it does not match the tool's output schema");
  return { kind: 'json', json, rows };
}

/** Each call gets a new instance, so that no field carries one caller's data to the next. */
export async function runMethod(tool: Tool, { source, providers }: Services, request: MethodRequest): Promise<Result> {
  const { schema, name, parameters, contextAt } = tool.procedure;
  const args = parameters.map(({ type }, index) => toArgument(request.sent[index], type));
  const call = contextAt === undefined ? undefined : new MethodCall(tool, source, request);
  if (call) args.splice(contextAt!, 0, call.context);
  const run = async (): Promise<unknown> => {
    const Provider = (await providers())[schema]!;
    try {
      const value = await new Provider()[name]!(...args);
      const forgotten = await call?.pending.settle();
      if (forgotten) throw forgotten.error;
      return value;
    } catch (error) {
      await call?.pending.settle();
      throw call ? call.withWarning(error) : error;
    }
  };
  const returned = await until(request.deadline, run()).finally(() => call?.end());
  if (returned === EXPIRED) throw new CallFailure('late', 'The method had not returned at its deadline');
  return resultOf(returned, tool, request.replyBytes);
}
