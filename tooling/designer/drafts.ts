import { z } from 'zod';
import type { ConfigFile } from '../../shared/project/config-file.ts';
import { compileEach } from '../../shared/registry/compile/index.ts';
import { parseConfig, SpelledNumber } from '../../shared/registry/config.ts';
import { ConfigError, type Issue } from '../../shared/registry/errors.ts';
import type { Tool } from '../../shared/registry/tool.ts';
import { settingsOf } from '../project/edit/index.ts';
import { changesBetween, isSettings, withChange, type Settings } from '../project/edit/settings.ts';
import type { Snapshot } from './workspace.ts';

const settings = z.custom<Settings>(isSettings);

/** A tool as the page has it, saved or not. */
export const draftSchema = z.object({
  /** Its name in the catalog. */
  tool: z.string(),
  /** Its settings when the editing began. */
  base: settings,
  name: z.string(),
  settings,
});

export type Draft = z.infer<typeof draftSchema>;

/** As JSON can carry them: a number whose spelling matters is its text. */
export function plainSettings(file: ConfigFile, tool: string): Settings | undefined {
  const written = settingsOf(file, tool);
  const plain = (_key: string, value: unknown): unknown => (value instanceof SpelledNumber ? value.source : value);
  return written && (JSON.parse(JSON.stringify(written, plain)) as Settings);
}

/** The draft's changes, laid on what the file has, so that a value which nobody touched keeps its spelling. */
export function settingsToWrite(file: ConfigFile, draft: Draft): Settings {
  const changes = changesBetween(plainSettings(file, draft.tool) ?? {}, draft.settings);
  return changes.reduce(withChange, settingsOf(file, draft.tool) ?? {});
}

/** The draft as if it were enabled. The issues' paths begin inside the tool, and an empty one means its name. */
export function compileDraft({ file, lock }: Snapshot, draft: Draft): { tool?: Tool; issues: Issue[] } {
  const { name } = draft;
  const within = (issues: Issue[]): Issue[] => issues.map(({ path, message }) => ({ path: path.slice(2), message }));
  if (name !== draft.tool && Object.hasOwn(file.config.tools, name))
    return { issues: [{ path: [], message: 'another tool has this name' }] };
  try {
    const entry = { ...settingsToWrite(file, draft), enabled: true };
    const { tools } = parseConfig({ version: file.config.version, name: file.config.name, tools: { [name]: entry } });
    const compiled = compileEach({ ...file.config, tools }, lock);
    return { tool: compiled.tools[0], issues: within(compiled.issues) };
  } catch (error) {
    if (!(error instanceof ConfigError)) throw error;
    return { issues: within(error.issues) };
  }
}
