import type { JSONRPCMessage, JSONRPCRequest, RequestId, Transport } from '@modelcontextprotocol/server';
import { replyJson, type Era, type Exchange, type Reply, type ServerFactory } from './server.ts';

/** One long-lived SDK server for all callers. They choose their ids freely, so each request travels under an id of ours. */
export class ResidentServer {
  readonly #pending = new Map<RequestId, { exchange: Exchange; settle(reply: Reply): void }>();
  readonly #connected: Promise<void>;
  #lastId = 0;

  readonly #transport: Transport = {
    start: () => Promise.resolve(),
    close: () => Promise.resolve(),
    send: (message: JSONRPCMessage) => {
      if (!('method' in message) && message.id !== undefined) this.#pending.get(message.id)?.settle(message);
      return Promise.resolve();
    },
  };

  constructor(createServer: ServerFactory, era: Era) {
    this.#connected = createServer((id) => this.#pending.get(id)!.exchange, era).connect(this.#transport);
  }

  async answer(request: JSONRPCRequest, exchange: Exchange): Promise<string> {
    await this.#connected;
    const id = ++this.#lastId;
    const reply = await new Promise<Reply>((settle) => {
      this.#pending.set(id, { exchange, settle });
      this.#transport.onmessage!({ ...request, id });
    });
    this.#pending.delete(id);
    return replyJson({ ...reply, id: request.id }, exchange);
  }
}
