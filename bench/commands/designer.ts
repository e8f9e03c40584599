import { chromium, type Page } from 'playwright-core';
import type { Time, Timed } from './timing.ts';

const CHROMIUM = process.env['PROCGATE_TEST_CHROMIUM'] ?? '/usr/bin/chromium';
const PATIENCE_MS = 60_000;

/** Each step ends when its result is on the page. */
function stepsOf(page: Page, link: string): Record<string, () => Promise<unknown>> {
  const shows = (text: string | RegExp): Promise<void> => page.getByText(text).first().waitFor();
  // On a small project it arrives while the catalog is still being timed.
  const compared = page.waitForResponse(/api\/compare/);
  const firstTool = page.locator('tbody a').first();
  return {
    'load the catalog': () => page.goto(link).then(() => firstTool.waitFor()),
    'find drift, in the background': () => compared,
    search: () =>
      page
        .locator('[type=search]')
        .fill('order 1')
        .then(() => shows(/\d of [\d,]+ tools/)),
    'open a tool': () => firstTool.click().then(() => shows(/about \d+ tokens/)),
    'preview an edit': () =>
      page
        .locator('textarea')
        .first()
        .fill('Timed.')
        .then(() => shows('"Timed."')),
    'show the diff': () => page.keyboard.press('Control+s').then(() => page.locator('ins').first().waitFor()),
    save: () =>
      page
        .getByText('Save', { exact: true })
        .click()
        .then(() => shows(/^Saved$/)),
  };
}

/** The wait includes the browser's own work. The CPU is the server's. */
export async function timeDesigner(start: () => Timed): Promise<Record<string, Time>> {
  const browser = await chromium.launch({ executablePath: CHROMIUM, args: ['--disable-quic'] });
  const page = await browser.newPage();
  page.setDefaultTimeout(PATIENCE_MS);
  const server = start();
  try {
    const times: Record<string, Time> = { '`designer`, to its link': await server.prints('Keep the link') };
    for (const [name, step] of Object.entries(stepsOf(page, /http:\S+/.exec(server.printed)![0])))
      times[`Designer: ${name}`] = await server.during(step);
    return times;
  } finally {
    await browser.close();
    await server.stop();
  }
}
