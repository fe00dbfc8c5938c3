// A daily note is dated by its name, as the source's settings read it.
import { transaction } from '../../platform/sqlite.ts';
import { dayOfDailyNote } from '../daily-note.ts';
import type { IndexedSource } from './config.ts';
import type { CatalogParts } from './parts.ts';

interface Dated {
  id: number;
  path: string;
  date: string | null;
  ownDate: string | null;
}

export function dateOf(
  source: IndexedSource | undefined,
  path: string,
  ownDate: string | null,
): string | null {
  return (source && dayOfDailyNote(source.daily, path)) ?? ownDate;
}

/** Dates a source's files anew, if its daily folder or format is not the one that they were dated by. */
export function redate({ sql, facets }: Pick<CatalogParts, 'sql' | 'facets'>, source: IndexedSource): void {
  const naming = JSON.stringify(source.daily);
  if (sql.get('SELECT 1 FROM daily_namings WHERE source = ? AND naming = ?', source.id, naming)) return;
  const files = sql.all<Dated>(
    'SELECT id, path, date, own_date AS ownDate FROM files WHERE source = ?',
    source.id,
  );
  transaction(sql.db, () => {
    for (const { id, path, date, ownDate } of files) {
      const current = dateOf(source, path, ownDate);
      if (current === date) continue;
      sql.run('UPDATE files SET date = ? WHERE id = ?', current, id);
      facets.note(id);
    }
    sql.run('REPLACE INTO daily_namings VALUES (?, ?)', source.id, naming);
  });
}
