import { accessibilityFaults, browserPages, chromiumPath } from './support/browser.ts';
import { officialClients } from './support/client.ts';
import { embedded } from './support/databases.ts';
import { designed } from './support/designer.ts';
import { eventually } from './support/project.ts';

(chromiumPath ? describe : describe.skip)('the Designer in Chromium', () => {
  const t = designed(embedded);
  const newPage = browserPages();
  let page;
  const open = async (route = '/tools', options) => (page = await newPage(`${t.link}#${route}`, options));
  const the = (role, name, within = page) => within.getByRole(role, { name, exact: typeof name === 'string' });
  const sees = (text, within = page) => within.getByText(text).filter({ visible: true }).first().waitFor();
  const config = () => t.project.read('procgate.yaml');
  const toolsInView = () => the('table', 'Procedures and methods').getByRole('link').allTextContents();
  const showsTools = (...names) => eventually(async () => String(await toolsInView()) === String(names), names.join());

  async function rulesOf(field) {
    const group = the('group', field);
    await the('button', /^Rules for/, group).click();
    return group;
  }

  async function save() {
    await the('button', 'Review and save').click();
    await the('button', 'Save').click();
    await page.getByRole('dialog').waitFor({ state: 'detached' });
  }

  /** The cells of the result's first grid, header and all. */
  async function run() {
    await Promise.all([page.waitForResponse(/api\/try/), page.keyboard.press('Control+Enter')]);
    await sees(/Succeeded in/);
    return the('region', 'Result').getByRole('table').locator('th, td').allTextContents();
  }

  test.each([
    ['procedure', 'TBL', 'usp_get_tbl', 'find_table', 'size', { seat: 8, owner: 'nobody' }],
    ['provider method', 'chairs', 'price_chairs', 'price_chairs', 'quantity', { total: 320 }],
  ])('a disabled %s is found, described, bounded, enabled and tried', async (_, words, found, name, argument, row) => {
    await open();
    await the('combobox', 'State').selectOption('Disabled');
    await the('searchbox', 'Search').fill(words);
    await showsTools(found);
    await the('link', found).click();
    await sees('No description', the('region', 'What the agent sees'));
    await the('textbox', 'Name').fill(name);
    await the('textbox', 'Description').fill('For a party: 2 to 8 # people.');
    await the('radio', 'Read').check();
    await the('tab', 'Input').click();
    const rules = await rulesOf(argument);
    await the('textbox', 'Description', rules).fill('How many.');
    await the('textbox', 'Maximum', rules).fill('8');
    await sees('"maximum": 8', the('region', 'What the agent sees'));
    if (row.seat) {
      await the('textbox', 'Minimum', await rulesOf('lines, each item, quantity')).fill('1');
      await the('tab', 'Output').click();
      await the('switch', 'Show password_hash to agents').press('Space');
    }
    await the('switch', 'Enabled').press('Space');
    const before = config();
    await the('button', 'Review and save').click();
    await sees('maximum: 8', the('group', 'The change'));
    expect(config()).toBe(before);
    await the('button', 'Save').click();
    await sees(/^Saved$/);
    expect(config().startsWith(before)).toBe(true);

    await the('tab', 'Try it').click();
    await the('textbox', argument).fill('8');
    expect(await run()).toEqual([...Object.keys(row), ...Object.values(row).map(String)]);

    await t.listed(name);
    const client = await officialClients['2.x'](t.url);
    const { description, inputSchema } = (await client.listTools()).tools.find((tool) => tool.name === name);
    expect(description).toBe('For a party: 2 to 8 # people.');
    expect(inputSchema.properties[argument]).toMatchObject({ description: 'How many.', maximum: 8 });
    if (row.seat) expect(inputSchema.properties.lines.items.properties.quantity.minimum).toBe(1);
    const call = (value) => client.callTool({ name, arguments: { [argument]: value } });
    const [allowed, refused] = [await call(8), await call(9)];
    await client.close();
    expect(allowed.structuredContent.rows?.[0] ?? allowed.structuredContent).toEqual(row);
    expect(refused).toMatchObject({ isError: true, content: [{ text: expect.stringMatching(/did not run[^]*8/) }] });

    await the('link', 'Recent calls').click();
    await the('row', new RegExp(`${name} bad arguments HTTP`)).waitFor();
    await the('row', new RegExp(`${name} ok Try it`)).waitFor();
  });

  test('an edit made elsewhere in the meantime is never overwritten, and nothing typed is lost', async () => {
    await open('/tools/count_notes');
    await the('textbox', 'Description').fill('Mine.');
    await the('textbox', 'Rows').fill('5');
    await the('button', 'Review and save').click();
    await sees('Mine.', the('group', 'The change'));
    const theirs = config().replace('    effect: read\n', '    effect: read\n    description: Theirs. # by hand\n');
    t.project.write('procgate.yaml', theirs);
    await the('button', 'Save').click();
    await sees('changed elsewhere while you looked');
    await the('button', 'Review again').click();
    await sees('count_notes has been changed elsewhere');
    expect(config()).toBe(theirs);
    await the('button', 'Keep editing').click();
    await sees('You changed description too.');
    await the('button', 'Merge').click();
    await save();
    expect(config()).toBe(theirs.replace('# by hand\n', '# by hand\n    limits:\n      maxRows: 5\n'));
  });

  test('a write is rolled back, unless it is committed, and each commit is chosen anew', async () => {
    await open('/tools/add_note');
    await the('tab', 'Try it').click();
    await sees('A rollback cannot undo');
    await the('textbox', 'body').fill('Tried.');
    expect([await run(), await t.notes()]).toEqual([['notes', '1'], 0]);
    await sees('Rolled back');
    await page.getByText('Commit', { exact: true }).click();
    await the('button', 'Run and commit').click();
    await sees('Committed');
    expect([await run(), await t.notes()]).toEqual([['notes', '2'], 1]);
  });

  test('leaving out, null and empty are three things, a long number keeps its digits, and a claim can be acted', async () => {
    await open('/tools/echo');
    await the('tab', 'Try it').click();
    await the('textbox', 'big').fill('9007199254740993');
    const said = [];
    for (const mode of ['Leave out', 'Null', 'Value']) {
      await the('radiogroup', 'How word is sent').getByText(mode).click();
      said.push((await run()).slice(2).join());
    }
    expect(said).toEqual(['default', 'null', 'empty'].map((word) => `${word},9007199254740993`));

    await the('tab', 'Input').click();
    await the('combobox', 'Comes from', await rulesOf('word')).selectOption('claim');
    await the('tab', 'Try it').click();
    await the('textbox', 'Value of claim sub').fill('alice');
    expect((await run())[2]).toBe('alice');
  });

  test('each result set has a tab, and a shape can be kept', async () => {
    await open('/tools/two_sets');
    await the('switch', 'Enabled').press('Space');
    await save();
    expect((await t.listed('two_sets')).outputSchema).toBeUndefined();
    await the('tab', 'Try it').click();
    await the('button', 'Run and roll back').click();
    await the('tab', /^Set 2/).click();
    await the('columnheader', 'second').waitFor();
    await the('button', 'Keep as the output schema').click();
    const { properties } = await eventually(async () => (await t.tool('two_sets')).outputSchema);
    expect(Object.keys(properties.rows.items.properties)).toEqual(['first']);
  });

  test('describing an inner field lets out no column of the same name, and a switch waits for its draft', async () => {
    t.project.write(
      'procgate.yaml',
      `${config()}  guest: { method: Desk.guest, otherColumns: hidden, columns: { contact: {} } }\n`,
    );
    await open('/tools/guest');
    await the('tab', 'Output').click();
    const inner = the('group', 'contact, notes');
    await the('textbox', 'Description', inner).fill('For the desk.');
    await the('switch', /^Show/, inner).press('Space');
    await the('switch', /^Show/, inner).press('Space');
    await the('link', 'Catalog', the('navigation', 'Pages')).click();
    await the('searchbox', 'Search').fill('guest');
    await the('switch', 'Enable guest').press('Space');
    expect(await the('button', 'Review and save').count()).toBe(0);
    await the('link', 'guest', page.getByRole('note')).click();
    await save();
    expect((await t.listed('guest')).outputSchema.properties.contact.properties.notes.description).toBe(
      'For the desk.',
    );
    expect(await t.call('guest')).toEqual({ contact: { notes: 'public' } });
  });

  test('Ctrl+S takes in a scope that is still being typed, and a switch from the catalog', async () => {
    await open();
    await the('switch', 'Enable add_many').press('Space');
    await the('link', 'add_many').click();
    await page.getByPlaceholder('Type one, then Enter').filter({ visible: true }).fill('notes.admin');
    await page.keyboard.press('Control+s');
    await the('button', 'Save').click();
    await sees(/^Saved$/);
    expect(config()).toContain('method: Desk.addMany\n    enabled: true\n    scopes: [notes.admin]\n');
  });

  test('many tools are switched at once, and only those in view', async () => {
    await open();
    await the('checkbox', 'Select all that match').check();
    await the('searchbox', 'Search').fill('desk add_and');
    await showsTools('add_and_commit', 'add_and_fail', 'add_and_hang');
    await the('button', 'Enable selected').click();
    const before = (await t.tools()).length;
    await save();
    await t.listed('add_and_hang');
    expect(await t.tools()).toHaveLength(before + 3);
  });

  test('drift is shown as a diff and as a filter, and reaches the lock only when asked to', async () => {
    await open('/drift');
    await sees('The database matches the lock');
    t.project.write(
      'sql/002.sql',
      "DROP PROCEDURE desk.add_and_fail; CREATE PROCEDURE desk.add_and_fail(why text DEFAULT '') LANGUAGE sql AS 'SELECT 1';",
    );
    await t.project.ok('migrate');
    await the('button', 'Rescan').click();
    await sees('Widens add_and_fail');
    expect(await page.locator('ins').allTextContents()).toEqual([expect.stringContaining('parameter why text')]);
    expect(await accessibilityFaults(page)).toEqual([]);
    await the('link', 'Catalog').click();
    await the('checkbox', 'Drifted').check();
    await showsTools('add_and_fail');
    expect(t.project.read('procgate.lock.json')).not.toContain('"why"');
    await the('link', /^Drift/).click();
    await the('button', 'Update the lock').click();
    await sees('The database matches the lock');
    await eventually(async () => (await t.tool('add_and_fail')).inputSchema.properties.why);
  });

  test('names, descriptions and values from the database stay text', async () => {
    await open();
    await sees('<b>Markup</b> in a description.');
    await the('link', /^img_src/).click();
    await the('tab', 'Try it').click();
    await sees('desk.<img src=x onerror=alert(1)>');
    await sees('Sends');
    expect(await run()).toEqual(['<b>name</b>', '<b>value</b>']);
    expect(await page.locator('img').count()).toBe(0);
  });

  test('a broken config is told with its line, and the page recovers by itself', async () => {
    const sound = config();
    t.project.write('procgate.yaml', sound.replace('name: desk', 'nane: desk'));
    await open();
    await sees(/procgate\.yaml:3: nane: unknown key/);
    t.project.write('procgate.yaml', sound);
    await the('link', 'echo').waitFor();
  });

  test.each(['light', 'dark'])('axe finds no serious fault on any page in the %s theme', async (colorScheme) => {
    await open('/tools', { colorScheme });
    const steps = [
      () => the('checkbox', 'Select echo').check(),
      () =>
        the('link', 'echo')
          .click()
          .then(() => sees('No description.')),
      () =>
        the('tab', 'Input')
          .click()
          .then(() => rulesOf('word')),
      () =>
        the('tab', 'Output')
          .click()
          .then(() => rulesOf('said')),
      () => the('tab', 'Try it').click().then(run),
      () =>
        the('switch', 'Enabled')
          .press('Space')
          .then(() => page.keyboard.press('Control+s'))
          .then(() => sees('enabled: true')),
      () =>
        page.keyboard
          .press('Escape')
          .then(() => the('link', 'Drift').click())
          .then(() => sees('Scanned at')),
      () =>
        the('link', 'Recent calls')
          .click()
          .then(() => sees('Reference')),
      () =>
        the('link', 'Connect')
          .click()
          .then(() => sees('.vscode/mcp.json')),
    ];
    for (const step of steps) {
      await step();
      expect(await accessibilityFaults(page)).toEqual([]);
    }
  });
});
