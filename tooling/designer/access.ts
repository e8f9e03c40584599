import { randomBytes, timingSafeEqual } from 'node:crypto';
import type { MiddlewareHandler } from 'hono';
import { isLoopback } from '../../shared/registry/loopback.ts';
import { hostnameOf } from '../../shared/runtime/mcp/gate.ts';

function newSecret(): string {
  return randomBytes(24).toString('base64url');
}

function matches(given: string | undefined, secret: string): boolean {
  const [a, b] = [Buffer.from(given ?? ''), Buffer.from(secret)];
  return a.length === b.length && timingSafeEqual(a, b);
}

/** Who may use the Designer. The token is in the address and in no cookie, since a cookie goes to every port of a host. */
export class Access {
  readonly token = newSecret();
  #ticket = newSecret();

  /** Stands for the token once. It is for a browser's command line, which other users of the machine can read. */
  get ticket(): string {
    return this.#ticket;
  }

  readonly guard: MiddlewareHandler = async (context, next) => {
    const { host, origin } = context.req.header();
    // A page on another site can make its own name point here, and then it sends that name.
    if (!isLoopback(hostnameOf(`http://${host}`))) return context.text('Requests for this Host are not allowed.', 403);
    if (origin !== undefined && origin !== `http://${host}`)
      return context.text('Requests from this Origin are not allowed.', 403);
    if (matches(context.req.query('ticket'), this.#ticket)) {
      this.#ticket = newSecret();
      return context.redirect(`/?token=${this.token}`);
    }
    if (!matches(context.req.query('token'), this.token))
      return context.text(
        'Open the link that "procgate designer" printed. It has a new token each time it starts.',
        401,
      );
    return next();
  };
}
