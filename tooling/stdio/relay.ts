import { ProtocolErrorCode } from '@modelcontextprotocol/server';
import type { Handler } from '../../functions/mcp/handler.ts';
import { messageOf } from '../../shared/registry/errors.ts';
import type { Log } from '../../shared/runtime/log.ts';
import { refusal, TOO_LARGE } from '../../shared/runtime/mcp/http.ts';
import { eventOf, outlineOf, type Outline } from './events.ts';

const UTF8 = new TextDecoder();

/** Hands each line to the Lambda's own handler, and sends the answers in the order that they are ready. */
export class Relay {
  readonly #handler: () => Handler;
  readonly #send: (line: string) => Promise<void>;
  readonly #log: Log;
  readonly #underWay = new Set<Promise<void>>();
  /** The requests whose answers are still wanted. */
  readonly #awaited = new Set<Outline>();

  constructor(handler: () => Handler, send: (line: string) => Promise<void>, log: Log) {
    this.#handler = handler;
    this.#send = send;
    this.#log = log;
  }

  /** Undefined stands for a line that was too long. */
  take(line: Buffer | undefined): void {
    const work = (line ? this.#answer(line) : this.#send(TOO_LARGE.body)).finally(() => this.#underWay.delete(work));
    this.#underWay.add(work);
  }

  async finished(): Promise<void> {
    await Promise.all(this.#underWay);
  }

  async #answer(line: Buffer): Promise<void> {
    const text = UTF8.decode(line);
    if (text.trim() === '') return;
    const outline = outlineOf(text);
    if (outline.method === 'notifications/cancelled') this.#cancel(outline.params?.requestId);
    this.#awaited.add(outline);
    const { body } = await this.#handler()(eventOf(line, outline)).catch((error: unknown) => {
      this.#log({ type: 'failure', message: messageOf(error) });
      return refusal(500, 'Internal error.', { code: ProtocolErrorCode.InternalError, id: outline.id });
    });
    const isNotification = typeof outline.method === 'string' && outline.id === undefined;
    if (this.#awaited.delete(outline) && body && !isNotification) await this.#send(body);
  }

  /** The call still runs to its end, so that no write is cut short. */
  #cancel(id: unknown): void {
    for (const request of this.#awaited) if (id !== undefined && request.id === id) this.#awaited.delete(request);
  }
}
