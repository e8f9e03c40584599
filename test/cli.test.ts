import { livePostgres, liveSqlServer } from './support/databases.ts';
import { scratchProjects } from './support/project.ts';
import { listen, onMessages } from './support/tape.ts';

const scratch = scratchProjects();
const shop = (options) => scratch({ from: 'examples/shop/sqlserver', ...options });
const HEAD = 'version: 1\nname: shop\n';

test.each(['migrate', 'scan', 'list', 'enable', 'disable', 'call', 'check', 'grants', 'serve'])(
  '%s has help',
  async (command) => {
    expect(await scratch().ok(command, '--help')).toContain(`Usage: procgate ${command}`);
  },
);

test('list shows what is enabled and what could be, with no database', async () => {
  const project = shop();
  expect(await project.ok('list')).toMatch(
    /^purge_cancelled_orders +disabled +destructive +Shop\.PurgeCancelledOrders$/m,
  );
  expect(JSON.parse(await project.ok('list', '--json'))).toContainEqual(
    expect.objectContaining({ tool: 'restock', state: 'enabled', effect: 'write' }),
  );
});

test('enable and disable change what they must, and no other byte', async () => {
  const project = shop();
  const before = project.read('procgate.yaml');
  expect(
    JSON.parse(await project.ok('disable', 'shop.*order', 'restock', '--json')).disabled.map(({ tool }) => tool),
  ).toEqual(['place_order', 'cancel_order', 'restock']);
  expect(project.read('procgate.yaml').match(/enabled: false/g)).toHaveLength(3);
  await project.ok('enable', '*');
  expect(project.read('procgate.yaml')).toBe(
    `${before}  purge_cancelled_orders:\n    procedure: Shop.PurgeCancelledOrders\n    enabled: true\n`,
  );
});

test('enable says what deserves a look in what it has just published, in three lines for any number of tools', async () => {
  const text = [{ name: 'Text', type: { sql: 'nvarchar(max)', kind: 'text' } }];
  const number = [{ name: 'Id', type: { sql: 'int', kind: 'integer', bits: 32 }, description: 'Ask Bob.' }];
  const procedures = Object.entries({
    Commented: { description: 'A hack.' },
    Dynamic: { dynamicSql: true, parameters: text },
    Narrowed: { dynamicSql: true, parameters: text },
    ById: { dynamicSql: true, parameters: number },
    Described: { description: 'A hack.', parameters: text },
    ...Object.fromEntries(Array.from({ length: 500 }, (_, index) => [`Plain${index}`, {}])),
  }).map(([name, more]) => ({ schema: 'dbo', name, kind: 'procedure', parameters: [], ...more }));
  const project = scratch({
    files: {
      'procgate.lock.json': JSON.stringify({ version: 1, engine: 'sqlserver', procedures }),
      'procgate.yaml': `${HEAD}tools:
  narrowed: { procedure: dbo.Narrowed, description: Ours., parameters: { Text: { enum: [a] } } }
  described: { procedure: dbo.Described, description: Ours. }\n`,
    },
  });
  const { stdout, stderr } = await project.run('enable', '*', '--json');
  expect(JSON.parse(stdout).enabled).toHaveLength(505);
  expect(stderr.trimEnd().split('\n')).toEqual([
    expect.stringMatching(/comments in the source: by_id, commented\. .*procgate designer/),
    expect.stringMatching(/^No description.*: by_id, dynamic, plain0, .* and 492 more\./),
    expect.stringMatching(/dynamic SQL.*: dynamic\. .*procgate grants/),
  ]);
  expect(await project.run('enable', '*')).toMatchObject({ stdout: 'Already enabled.\n', stderr: '' });
});

test('a pattern that matches nothing changes nothing', async () => {
  const project = shop();
  const before = project.read('procgate.yaml');
  expect(await project.fails('disable', 'restock', 'place_ordr')).toMatch(
    /Nothing matches "place_ordr"\. Did you mean "place_order"\?/,
  );
  expect(project.read('procgate.yaml')).toBe(before);
});

test('a tool whose procedure has gone can still be disabled', async () => {
  const project = shop({
    files: { 'procgate.yaml': `${HEAD}tools:\n  old: { procedure: Shop.Restok, enabled: true }\n` },
  });
  expect(await project.fails('list')).toBe(
    'procgate.yaml:4: tools.old.procedure: Shop.Restok is not in the lock. Did you mean "Shop.Restock"?\n',
  );
  await project.ok('disable', 'old');
  expect(await project.ok('list')).toMatch(/old +missing/);
});

test.each([
  [
    `${HEAD}tools:\n  a:\n    procedure: Shop.Restock\n    enabeld: true\n`,
    /^procgate\.yaml:6: tools\.a\.enabeld: unknown key\. Did you mean "enabled"\?\n$/,
  ],
  [
    `${HEAD}tools:\n  a:\n    procedure: Shop.Restock\n    parameters:\n      Quantty: { minimum: 1 }\n`,
    /:7: .*Did you mean "Quantity"/,
  ],
  [`${HEAD}tools:\n\ta: 1\n`, /^procgate\.yaml:4: Tabs/],
  ['version: 2\nname: shop\n', /:1: version: .*newer procgate/],
  ['', /version: .*\n.*name: is missing/],
  [Buffer.from(`\ufeff${HEAD}`, 'utf16le'), /not UTF-8/],
])('a bad config gets one clear message (%#)', async (config, message) => {
  expect(await shop({ files: { 'procgate.yaml': config } }).fails('list')).toMatch(message);
});

test('a missing config, or a missing or damaged lock, says what to run', async () => {
  expect(await scratch().fails('list')).toMatch(/no procgate\.yaml.*"procgate init"/);
  expect(await scratch({ files: { 'procgate.yaml': HEAD } }).fails('serve')).toMatch(/Run "procgate scan"/);
  expect(await shop({ files: { 'procgate.lock.json': '<<<<<<< HEAD' } }).fails('list')).toMatch(
    /cannot be read[^]*delete it and run "procgate scan"/,
  );
});

test('a SQL Server project is not run on the embedded database when its URL is missing', async () => {
  for (const command of ['migrate', 'scan', 'serve'])
    expect(await shop().fails(command)).toMatch(/scanned from SQL Server, but PROCGATE_DATABASE_URL is not set/);
});

test('call says why it cannot call', async () => {
  const project = shop({ url: 'mssql://u:p@127.0.0.1:1/d' });
  expect(await project.fails('call', 'purge_cancelled_orders')).toMatch(/is disabled\. Run: procgate enable/);
  expect(await project.fails('call', 'restok')).toMatch(/Did you mean "restock"\? "procgate list"/);
  expect(await project.fails('call', 'my_orders')).toMatch("--claim 'scope=orders.read' --claim customer_id=");
  expect(await project.fails('call', 'restock', '{Sku: 1}')).toMatch(/must be a JSON object/);
});

describe('a database that cannot be used gets one message, without the password', () => {
  const PASSWORD = 'hunter2';
  const fails = async (url) => {
    const message = await scratch({ files: { '.env': `PROCGATE_DATABASE_URL="${url}"\r\n` } }).fails('scan');
    expect(message).not.toContain(PASSWORD);
    expect(message.trim()).not.toContain('\n');
    return message;
  };

  test('nothing listens', async () => {
    const { port, close } = await listen(() => {});
    close();
    expect(await fails(`mssql://u:${PASSWORD}@127.0.0.1:${port}/d`)).toMatch(
      `Cannot reach SQL Server at 127.0.0.1:${port}`,
    );
    expect(await fails(`Server=tcp:127.0.0.1,${port};Database=d;User Id=u;Password=${PASSWORD}`)).toMatch(
      `Cannot reach SQL Server at 127.0.0.1:${port}`,
    );
    expect(await fails(`postgres://u:${PASSWORD}@127.0.0.1:${port}/d`)).toMatch(
      `Cannot reach PostgreSQL at 127.0.0.1:${port}`,
    );
  });

  test.each([
    [`mssql://u:${PASSWORD}#1@127.0.0.1/d`, /write # as %23/],
    [`postgres://u:12/${PASSWORD}@127.0.0.1/d`, /\/ as %2F/],
    [`mysql://u:${PASSWORD}@127.0.0.1/d`, /must be mssql:\/\//],
    [`mssql://u:${PASSWORD}@127.0.0.1/d?trustServerCertifcate=true`, /Did you mean "trustServerCertificate"/],
    [`Server=127.0.0.1,1;User Id=u Password=${PASSWORD}`, /lacks a semicolon/],
    ['Server=127.0.0.1;Database=d;Integrated Security=true', /SQL login/],
  ])('%s', async (url, message) => {
    expect(await fails(url)).toMatch(message);
  });

  test('a server that offers no TLS is never sent the login', async () => {
    const noEncryption = Buffer.from(
      '0401001a00000100' + '00000b0006' + '0100110001' + 'ff' + '0f0000000000' + '02',
      'hex',
    );
    const types = [];
    const { port, close } = await listen((socket) =>
      onMessages(socket, ({ type }) => types.push(type) && socket.write(noEncryption)),
    );
    expect(await fails(`mssql://u:${PASSWORD}@127.0.0.1:${port}/d`).finally(close)).toMatch(
      /does not offer TLS.*encrypt=false/,
    );
    expect(types).toEqual([0x12]);
  });

  for (const target of [livePostgres, liveSqlServer].filter(Boolean)) {
    test(`a wrong password, on ${target.label}`, async () => {
      const database = await target.open();
      const url = Object.assign(new URL(database.url), { password: PASSWORD });
      expect(await fails(url.href).finally(database.close)).toMatch(/refused the login/);
    });
  }
});
