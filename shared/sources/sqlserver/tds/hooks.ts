import { EventEmitter } from 'node:events';
import { ConnectionError, Request, type Connection } from 'tedious';
import streamParser from 'tedious/lib/token/stream-parser.js';
import type { ErrorMessageToken, Token } from 'tedious/lib/token/token.js';
import type { ResultSink } from '../../../registry/source.ts';
import type { ServerError } from '../errors.ts';
import { COLLATION_BYTES, TOKEN } from './constants.ts';
import { TokenDecoder, type Rename } from './decoder.ts';
import { malformed } from './reader.ts';
import type { Session } from './rpc.ts';

// Every use of tedious's private parts is in this file, which is why its version is pinned.

const PACKET = { batch: 0x01, rpc: 0x03, login: 0x10 } as const;
/** MS-TDS 2.2.6.4 */
const OPTION_FLAGS_2_OFFSET = 25;
const ODBC_ON = 0x02;
/** A loop can raise an error for each of a million rows. */
const MAX_ERRORS = 20;

// Its module.exports is the class itself, though its types declare a default export.
const StreamParser = streamParser as unknown as typeof streamParser.default;

export interface Reply {
  errors: ServerError[];
  /** Set if the reply did not arrive whole. */
  broken?: unknown;
}

const readers = new WeakMap<Request, { sink: ResultSink; reply: Reply; rename: Rename | undefined }>();

/**
 * Logs in as Microsoft's drivers do: with the ODBC flag, which turns the ANSI options on, and with no
 * SET batch. So the login keeps its own language and date settings, and a reset brings all of it back.
 */
function hookLogin(connection: Connection, demandsTls: boolean): void {
  const sendLogin = connection.sendLogin7Packet.bind(connection);
  connection.config.options.language = '';
  connection.performLoggedInSendingInitialSql = () => Promise.resolve();
  connection.sendLogin7Packet = () => {
    const { messageIo, socket } = connection;
    // tedious would go on without TLS, and send the password in the clear.
    if (demandsTls && !messageIo.tlsNegotiationComplete) {
      throw new ConnectionError('it does not offer TLS. To connect without, add encrypt=false.', 'EENCRYPT');
    }
    socket?.setNoDelay(true);
    const sendMessage = messageIo.sendMessage.bind(messageIo);
    messageIo.sendMessage = (type, data, reset) => {
      if (type === PACKET.login && data) data[OPTION_FLAGS_2_OFFSET]! |= ODBC_ON;
      return sendMessage(type, data, reset);
    };
    sendLogin();
  };
}

/** Sends the reply to each of our requests through our decoder, and the tokens that hold no values on to tedious. */
function hookReplies(connection: Connection): void {
  const ownParser = connection.createTokenStreamParser.bind(connection);
  connection.createTokenStreamParser = (message, handler) => {
    const reading = readers.get(connection.request as Request);
    if (!reading) return ownParser(message, handler);
    const { sink, reply, rename } = reading;
    const parser = new StreamParser([], connection.debug, connection.config.options);
    const onOther = (type: number, body: Buffer): void => {
      if (type === TOKEN.ERROR && reply.errors.length >= MAX_ERRORS) return;
      [parser.buffer, parser.position] = [body, 0];
      const token = parser.readToken(type);
      if (token instanceof Promise) {
        token.catch(() => {});
        throw malformed('a token that is longer than its stated length');
      }
      if (type === TOKEN.ERROR) reply.errors.push(token as ErrorMessageToken);
      else if (token) (handler[token.handlerName] as (token: Token) => void)(token);
    };
    const decoder = new TokenDecoder(sink, onOther, rename);
    const guarded = (step: () => void): void => {
      try {
        if (!reply.broken) step();
      } catch (error) {
        reply.broken = error;
        connection.close();
      }
    };
    const events = new EventEmitter();
    const onData = (chunk: Buffer): void => guarded(() => decoder.push(chunk));
    message.on('data', onData).once('end', () => {
      // A stream lives until the next full garbage collection, and would keep all the rows alive with it.
      message.off('data', onData);
      guarded(() => {
        decoder.end();
        if (!connection.closed) events.emit('end');
      });
    });
    // tedious only pauses a parser for a request that was paused, and ours never are.
    return events as ReturnType<typeof ownParser>;
  };
}

export function hook(connection: Connection, demandsTls: boolean): void {
  hookLogin(connection, demandsTls);
  hookReplies(connection);
}

export function sessionOf(connection: Connection): Session {
  return {
    transactionDescriptor: connection.currentTransactionDescriptor(),
    collation: connection.databaseCollation?.toBuffer() ?? Buffer.alloc(COLLATION_BYTES),
  };
}

/** Sends one request. With `reset`, the server first clears all that the session's last user left behind. */
export function send(
  connection: Connection,
  kind: 'batch' | 'rpc',
  payload: Buffer,
  sink: ResultSink,
  { reset = false, rename }: { reset?: boolean; rename?: Rename } = {},
): Promise<Reply> {
  return new Promise((resolve) => {
    const reply: Reply = { errors: [] };
    const request = new Request(undefined, (error) => {
      // tedious takes a DONE token's error bit for an error of its own when it has not seen the ERROR token.
      const explained = (error as { code?: string } | undefined)?.code === 'UNKNOWN' && reply.errors.length > 0;
      if (error && !explained) reply.broken ??= error;
      resolve(reply);
    });
    readers.set(request, { sink, reply, rename });
    connection.resetConnectionOnNextRequest = reset;
    // It goes to Readable.from, which takes a buffer whole, at less cost than a list of one.
    connection.makeRequest(request, PACKET[kind], payload as unknown as Buffer[]);
  });
}
