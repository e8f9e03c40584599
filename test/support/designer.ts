import { fixture } from './fixtures.ts';
import { eventually, served } from './project.ts';

const PROVIDER = `import type { CallContext, DataProvider, Int4 } from 'procgate/provider';
export class Desk implements DataProvider {
  priceChairs(quantity: Int4): { total: Int4 } {
    return { total: quantity * 40 };
  }
  guest(): { notes: string; contact: { notes: string } } {
    return { notes: 'private', contact: { notes: 'public' } };
  }
  async addMany(context: CallContext): Promise<void> {
    await Promise.all(['a', 'b'].map((body) => context.call('desk.add_note', { body })));
    await context.transaction(() => context.call('desk.add_note', { body: 'c' }));
  }
  async carryOn(context: CallContext): Promise<void> {
    await context.call('desk.add_and_fail', {}).catch(() => {});
    await context.call('desk.add_note', { body: 'after' });
  }
}`;

/** For the tests of a `describe`: `serve` and `designer`, as two processes on one project. */
export function designed(target) {
  const { files } = fixture('designer', target.engine);
  const t = served(target, 'designer', { files: { ...files, 'desk.ts': PROVIDER } });
  beforeAll(async () => {
    t.link = await t.project.designer();
    t.api = (name) => t.link.replace('/?', `/api/${name}?`);
    t.ask = async (name, input = null) => {
      const response = await fetch(t.api(name), { method: 'POST', body: JSON.stringify(input) });
      if (!response.ok) throw new Error(`${response.status}: ${await response.text()}`);
      return response.json();
    };
    t.draft = async (tool, changes) => {
      const { settings } = await t.ask('tool', tool);
      return { tool, name: tool, base: settings, settings: { ...settings, ...changes } };
    };
    t.notes = async () => (await t.row('count_notes')).notes;
    t.listed = (name) => eventually(() => t.tool(name), `the server to list ${name}`);
  });
  return t;
}
