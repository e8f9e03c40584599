import { readFileSync } from 'node:fs';
import { officialClients } from './support/client.ts';
import { everyDatabase } from './support/databases.ts';
import { inRepository, scratchProjects, served } from './support/project.ts';

/** The two shops differ in how they spell names. */
const plain = (value) =>
  JSON.parse(JSON.stringify(value).replace(/"\w+":/g, (key) => key.replaceAll('_', '').toLowerCase()));

/** All but result shapes, which Microsoft's server tells and Babelfish does not. */
const signatures = ({ procedures, methods }) =>
  plain([...procedures, ...methods].map((procedure) => ({ ...procedure, columns: undefined })));

describe.each(everyDatabase)('the shop on $label', (target) => {
  const folder = `examples/shop/${target.engine}`;
  const t = served(target, 'shop', { from: folder });
  const spelt = (args) => (target.engine === 'postgres' ? args : plain(args));

  test('the committed lock is what a scan finds', () => {
    const committed = JSON.parse(readFileSync(inRepository(`${folder}/procgate.lock.json`), 'utf8'));
    const lowered = (lock) => JSON.stringify(signatures(lock)).toLowerCase();
    expect(lowered(t.project.lock)).toBe(lowered(committed));
  });

  describe.each(Object.keys(officialClients))('with the %s client', (version) => {
    let client;
    let tools;
    beforeAll(async () => {
      client = await officialClients[version](t.url);
      ({ tools } = await client.listTools());
    });
    afterAll(() => client.close());
    const result = (name, args = {}) => client.callTool({ name, arguments: spelt(args) });
    const call = async (name, args) => {
      const { isError, content, structuredContent } = await result(name, args);
      return isError ? { error: content[0].text } : plain(structuredContent ?? content[0].text);
    };

    test('ten tools are listed, each with its own description', () => {
      expect(tools).toHaveLength(10);
      expect(tools.filter(({ description }) => description.startsWith('Runs the'))).toEqual([]);
    });

    test('the reading tools answer', async () => {
      expect((await call('search_products', { text: 'sencha' })).rows).toEqual([
        { sku: 'TEA-SEN-100', name: 'Sencha 煎茶, 100 g', price: 12.5, instock: 4 },
      ]);
      expect((await call('check_stock', { skus: ['EQP-GRINDER'] })).rows).toEqual([
        { sku: 'EQP-GRINDER', price: 349, instock: 2 },
      ]);
      const [order] = (await call('order_details', { order_id: 1001 })).rows;
      expect(order).toMatchObject({
        status: 'shipped',
        customer: 'Harbour Café',
        lines: [{ quantity: 3, unitprice: 19.99 }, { quantity: 1 }],
      });
      expect(JSON.stringify(order)).not.toContain('4111');
      expect(await call('order_details', { order_id: 9 })).toEqual({ error: 'There is no order 9.' });
      expect(await call('customer_overview', { customer_id: 2 })).toMatchObject({
        rows: [{ name: 'Åre Ski Lodge' }],
        moreresults: [[{ orderid: 1002 }]],
      });
      expect((await call('sales_by_product', { first_day: '2026-03-02', last_day: '2026-03-02' })).result).toEqual([
        { sku: 'COF-ESP-1K', quantity: 3, revenue: 59.97 },
        { sku: 'TEA-SEN-100', quantity: 1, revenue: 12.5 },
      ]);
      expect(await call('low_stock_report')).toBe('EQP-GRINDER: 2 left\nTEA-SEN-100: 4 left');
    });

    test('a customer registers, orders and cancels', async () => {
      const email = `buyer${version.length}${version[0]}@example.com`;
      const { customerid } = await call('register_customer', { name: "O'Hara's", email });
      const { instock } = (await call('restock', { sku: 'COF-FIL-500', quantity: 5 })).output;
      const stock = async () => (await call('check_stock', { skus: ['COF-FIL-500'] })).rows[0].instock;

      const { output } = await call('place_order', {
        customer_id: customerid,
        lines: [{ sku: 'COF-FIL-500', quantity: 3 }],
      });
      expect([output.total, await stock()]).toEqual([25.35, instock - 3]);
      expect(await call('cancel_order', { order_id: output.orderid })).toEqual({ rows: [] });
      expect(await stock()).toBe(instock);
      expect((await call('cancel_order', { order_id: output.orderid })).returnvalue).toBe(
        target.engine === 'sqlserver' ? 1 : undefined,
      );

      expect(await call('cancel_order', { order_id: 1001 })).toEqual({
        error: 'Order 1001 does not exist, or has been shipped.',
      });
      expect(
        (await call('place_order', { customer_id: 1, lines: [{ sku: 'EQP-GRINDER', quantity: 3 }] })).error,
      ).toMatch(/not enough/);
      expect(
        (await call('place_order', { customer_id: 99, lines: [{ sku: 'EQP-GRINDER', quantity: 1 }] })).error,
      ).toMatch(/foreign key/);
      expect((await call('register_customer', { name: 'Again', email })).error).toMatch(/duplicate key/);
    });
  });
});

describe('npm start', () => {
  const scratch = scratchProjects();

  test('serves the shop on the embedded database, whatever URL is set, and says how to connect', async () => {
    const project = scratch({ url: 'mssql://someone:secret@127.0.0.1:1/their_own' });
    project.env.PORT = '0';
    const [, script] = JSON.parse(readFileSync(inRepository('package.json'), 'utf8')).scripts.start.split(' ');
    const server = await project.start(inRepository(script));
    expect((await server.row('order_details', { order_id: 1001 })).status).toBe('shipped');
    expect(server.output()).toContain(`claude mcp add --transport http shop ${server.url}`);
    expect(await (await fetch(/http:\S+token=\S+/.exec(server.output())[0])).text()).toContain('procgate Designer');
    expect(await server.stop('SIGINT')).toBe(0);
  });
});
