import { once } from 'node:events';
import { createServer, get } from 'node:http';
import { text } from 'node:stream/consumers';
import { sendReply } from '../../tooling/server/reply.ts';

test("a client that reads slowly gets its own reply, and nothing of a later caller's", async () => {
  // More than the sockets' buffers hold.
  const bodyOf = (url) => `${url}é€`.repeat(3_000_000);
  const server = createServer(({ url }, response) =>
    sendReply(response, { statusCode: 200, headers: {}, body: bodyOf(url) }),
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const open = async (url) => (await once(get(`http://127.0.0.1:${server.address().port}${url}`), 'response'))[0];
  const isOwn = async (response, url) => (await text(response)) === bodyOf(url);
  try {
    expect(await isOwn(await open('/a'), '/a')).toBe(true);
    const slow = await open('/b');
    expect(await isOwn(await open('/c'), '/c')).toBe(true);
    expect(await isOwn(slow, '/b')).toBe(true);
  } finally {
    server.close().closeAllConnections();
  }
});
