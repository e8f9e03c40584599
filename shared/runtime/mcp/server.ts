import {
  CLIENT_CAPABILITIES_META_KEY,
  inputRequired,
  inputResponse,
  ProtocolError,
  ProtocolErrorCode,
  Server,
  type Implementation,
  type RequestId,
  type ServerContext,
  type ServerOptions,
} from '@modelcontextprotocol/server';
import type { Tool } from '../../registry/tool.ts';
import type { Confirmation } from '../approvals.ts';
import { traceOf } from '../audit.ts';
import type { CallRequest, Calls, Outcome } from '../calls.ts';
import type { Toolbox } from '../toolbox.ts';
import type { HttpRequest } from './http.ts';

const APPROVAL = 'approval';

/** An approval asks for no fields, so the SDK has nothing to validate, and needs no Ajv. */
const NO_VALIDATOR: ServerOptions['jsonSchemaValidator'] = {
  getValidator() {
    throw new Error('procgate validates arguments itself');
  },
};

/**
 * One JSON-RPC request on its way through the SDK. The SDK checks the request and frames the reply,
 * around an empty result. The real one is JSON text already, so it waits here and is spliced in.
 * The arguments wait here too, as the SDK's own copy would lack a key named `__proto__`.
 */
export interface Exchange extends Pick<CallRequest, 'args' | 'caller' | 'deadline' | 'replyBytes'> {
  headers: HttpRequest['headers'];
  members?: string;
  /** What is wrong with a call's form, in plainer words than the SDK's. */
  flaw?: string;
  /** Set once the SDK has let a call through. */
  called?: boolean;
  /** Set if the call was refused for want of this tool's scopes. */
  lacksScopes?: Tool;
}

/** The revisions from 2024-11-05 to 2025-11-25 begin with `initialize`. In 2026-07-28, each request has its own envelope. */
export type Era = 'handshake' | 'envelope';

export const ENVELOPE_REVISION = '2026-07-28';

/** With no handshake to settle the revision, it is settled from the start. */
class EnvelopeServer extends Server {
  constructor(info: Implementation, options: ServerOptions) {
    super(info, { ...options, supportedProtocolVersions: [ENVELOPE_REVISION] });
    this._negotiatedProtocolVersion = ENVELOPE_REVISION;
  }
}

/** Makes an SDK server, which finds each request's exchange by its id. */
export type ServerFactory = (exchangeOf: (id: RequestId) => Exchange, era: Era) => Server;

function outcomeMembers(outcome: Extract<Outcome, { kind: 'json' | 'text' | 'error' }>): string {
  const text = outcome.kind === 'json' ? outcome.json : outcome.text;
  const content = `"content":[{"type":"text","text":${JSON.stringify(text)}}]`;
  if (outcome.kind === 'json') return `${content},"structuredContent":${text}`;
  return outcome.kind === 'error' ? `${content},"isError":true` : content;
}

function confirmationOf({ mcpReq }: ServerContext): Confirmation {
  const envelope = mcpReq.envelope as Record<string, { elicitation?: { form?: object; url?: object } }> | undefined;
  const elicitation = envelope?.[CLIENT_CAPABILITIES_META_KEY]?.elicitation;
  const [id, response] = [mcpReq.requestState(), inputResponse(mcpReq.inputResponses, APPROVAL)];
  const answer =
    typeof id === 'string' && response.kind === 'elicit' ? { id, accepted: response.action === 'accept' } : undefined;
  // A client that names no mode means forms.
  return { canAsk: elicitation !== undefined && (elicitation.form !== undefined || !elicitation.url), answer };
}

export function serverFactory(name: string, toolbox: Toolbox, calls: Calls): ServerFactory {
  return (exchangeOf, era) => {
    const server = new (era === 'envelope' ? EnvelopeServer : Server)(
      { name, version: '1' },
      { capabilities: { tools: {} }, jsonSchemaValidator: NO_VALIDATOR },
    );
    server.setRequestHandler('tools/list', (_request, context) => {
      const exchange = exchangeOf(context.mcpReq.id);
      exchange.members = `"tools":${toolbox.listJson(exchange.caller)}`;
      return { tools: [] };
    });
    server.setRequestHandler('tools/call', async ({ params }, context) => {
      const exchange = exchangeOf(context.mcpReq.id);
      exchange.called = true;
      // Before 2026-07-28, asking takes a session and a stream.
      const confirmation = era === 'envelope' ? confirmationOf(context) : { canAsk: false };
      const trace = traceOf(params._meta?.['traceparent'], exchange.headers);
      const { args, caller, deadline, replyBytes } = exchange;
      const outcome = await calls.call({ args, caller, deadline, replyBytes, name: params.name, confirmation, trace });
      if (outcome.kind === 'unknown') {
        exchange.lacksScopes = outcome.lacksScopes;
        throw new ProtocolError(ProtocolErrorCode.InvalidParams, `Unknown tool: ${outcome.name}`);
      }
      if (outcome.kind === 'error' && outcome.status === 'protocol_error')
        throw new ProtocolError(ProtocolErrorCode.InvalidRequest, outcome.text);
      if (outcome.kind === 'question') {
        const question = inputRequired.elicit({
          message: outcome.message,
          requestedSchema: { type: 'object', properties: {} },
        });
        return inputRequired({ inputRequests: { [APPROVAL]: question }, requestState: outcome.id });
      }
      exchange.members = outcomeMembers(outcome);
      return { content: [] };
    });
    return server;
  };
}

export interface Reply {
  id?: RequestId;
  result?: Record<string, unknown>;
  error?: { code: number; message: string };
}

export function replyJson(reply: Reply, { members, flaw }: Exchange): string {
  if (flaw && reply.error?.code === ProtocolErrorCode.InvalidParams)
    return JSON.stringify({ ...reply, error: { code: reply.error.code, message: flaw } });
  if (!reply.result || members === undefined) return JSON.stringify(reply);
  const { content: _content, tools: _tools, ...framing } = reply.result;
  const rest = JSON.stringify(framing).slice(1);
  return `{"jsonrpc":"2.0","id":${JSON.stringify(reply.id)},"result":{${members}${rest === '}' ? '' : ','}${rest}}`;
}
