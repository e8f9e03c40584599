import { createHandler } from '../../functions/mcp/handler.ts';
import { messageOf, ProcgateError } from '../../shared/registry/errors.ts';
import type { Registry, Tool } from '../../shared/registry/tool.ts';
import { isObject } from '../../shared/registry/values/json.ts';
import { memoryApprovals } from '../../shared/runtime/approvals.ts';
import type { Caller } from '../../shared/runtime/identity/caller.ts';
import { MCP_PATH } from '../../shared/runtime/mcp/http.ts';
import type { Services } from '../../shared/runtime/services.ts';

export interface ToolResult {
  isError?: boolean;
  content: [{ text: string }];
  structuredContent?: unknown;
}

export function requireObject(json: string): void {
  try {
    if (!isObject(JSON.parse(json))) throw new Error('this is another kind of value');
  } catch (error) {
    throw new ProcgateError(`The arguments must be a JSON object, such as '{"Id": 1}': ${messageOf(error)}`);
  }
}

/**
 * One call through the Lambda's own handler, for someone at their own machine. They hold the database's
 * credentials, so no token is asked for, and they have approved the call by making it.
 */
export async function callDirectly(
  registry: Registry,
  tool: Tool,
  args: string,
  { caller, ...services }: Pick<Services, 'source' | 'providers' | 'log'> & { caller: Caller | undefined },
): Promise<ToolResult> {
  const handler = createHandler(
    { ...registry, tools: [{ ...tool, confirm: false }] },
    { ...services, approvals: memoryApprovals(), actAs: caller ?? 'nobody' },
  );
  const response = await handler({
    rawPath: MCP_PATH,
    headers: { 'content-type': 'application/json' },
    // The arguments go in as they were typed, so that a long number keeps its digits.
    body: `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":${JSON.stringify(tool.definition.name)},"arguments":${args}}}`,
    isBase64Encoded: false,
    requestContext: { http: { method: 'POST' } },
  });
  const { error, result } = JSON.parse(response.body) as { error?: { message: string }; result?: ToolResult };
  if (!result) throw new ProcgateError(error!.message);
  return result;
}
