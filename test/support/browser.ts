import { existsSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { chromium } from 'playwright-core';

const AXE = readFileSync(createRequire(import.meta.url).resolve('axe-core/axe.min.js'), 'utf8');

/** Undefined on a machine that has none, where the Designer's browser tests are skipped. */
export const chromiumPath =
  process.env.PROCGATE_TEST_CHROMIUM ??
  process.env.PATH.split(path.delimiter)
    .flatMap((folder) => ['chromium', 'chromium-browser', 'google-chrome'].map((name) => path.join(folder, name)))
    .find((file) => existsSync(file));

/** For the tests of a `describe`. A page that throws, or asks for anything but the Designer, fails its test. */
export function browserPages() {
  let browser;
  const [pages, faults] = [[], []];
  beforeAll(async () => {
    browser = await chromium.launch({ executablePath: chromiumPath, args: ['--disable-quic', '--disable-sync'] });
  });
  afterEach(async () => {
    await Promise.all(pages.splice(0).map((page) => page.context().close()));
    expect(faults.splice(0)).toEqual([]);
  });
  afterAll(() => browser?.close());
  return async (link, options) => {
    const page = await browser.newPage({ viewport: { width: 1400, height: 900 }, reducedMotion: 'reduce', ...options });
    pages.push(page);
    page.setDefaultTimeout(60_000);
    page.on('pageerror', (error) => faults.push(error.message));
    page.on('console', (message) => /Content Security Policy/.test(message.text()) && faults.push(message.text()));
    page.on('request', (request) => request.url().startsWith(new URL(link).origin) || faults.push(request.url()));
    await page.goto(link);
    return page;
  };
}

/** What axe finds on the page as it is now, a line for each element. */
export async function accessibilityFaults(page) {
  await page.evaluate(AXE);
  const { violations } = await page.evaluate('axe.run({ resultTypes: ["violations"] })');
  return violations
    .filter(({ impact }) => impact === 'serious' || impact === 'critical')
    .flatMap(({ id, nodes }) => nodes.map(({ html, failureSummary }) => `${id}: ${html} ${failureSummary}`));
}
