import type { CatalogRow } from '../../catalog.ts';

/** An empty text stands for any. */
export interface Filters {
  text: string;
  schema: string;
  state: string;
  effect: string;
  drifted: boolean;
  undescribed: boolean;
}

export const NO_FILTERS: Filters = { text: '', schema: '', state: '', effect: '', drifted: false, undescribed: false };

function folded(text: string): string {
  return text
    .normalize('NFD')
    .replace(/\p{M}|[[\]"@]/gu, '')
    .toLowerCase();
}

/** Every word must appear somewhere. Rows whose names hold them all come first. */
export function searcher(rows: CatalogRow[]): (filters: Filters, drifted: ReadonlySet<string>) => CatalogRow[] {
  const index = rows.map((row) => {
    const names = folded(`${row.tool} ${row.procedure}`);
    return { row, names, all: `${names} ${folded(`${row.parameters} ${row.description ?? ''}`)}` };
  });
  return (filters, drifted) => {
    const words = folded(filters.text).split(/\s+/);
    const holdsWords = (text: string): boolean => words.every((word) => text.includes(word));
    const found = index.filter(
      ({ row, all }) =>
        (!filters.schema || row.schema === filters.schema) &&
        (!filters.state || row.state === filters.state) &&
        (!filters.effect || row.effect === filters.effect) &&
        (!filters.drifted || drifted.has(row.procedure)) &&
        (!filters.undescribed || !row.description?.trim()) &&
        holdsWords(all),
    );
    return found.toSorted((a, b) => Number(holdsWords(b.names)) - Number(holdsWords(a.names))).map(({ row }) => row);
  };
}
