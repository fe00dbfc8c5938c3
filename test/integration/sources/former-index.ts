import { join } from 'node:path';
import { openDatabase } from '../../../server/platform/sqlite.ts';

export function runOn(file: string, sql: string) {
  const db = openDatabase(file);
  db.exec(sql);
  db.close();
}

/** Leaves what version 0.2.0 does: an index of another format, and nothing known of hidden files beside it. */
export function outdateIndex(home: string) {
  runOn(join(home, 'index.db'), "DROP VIEW format; CREATE VIEW format AS SELECT 'x' AS version");
  runOn(
    join(home, 'folders.db'),
    'DROP TABLE originals; DROP TABLE leads; DROP TABLE ties; DROP TABLE learned',
  );
}
