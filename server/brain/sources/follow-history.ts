import { transaction } from '../../platform/sqlite.ts';
import { openActivityDb } from '../../state/activity-db.ts';
import type { Context } from '../../state/context.ts';

const MOVE_CHANGES = [
  'UPDATE changes SET folder = :to WHERE source = :id AND folder = :from',
  'UPDATE change_steps SET other_folder = :to WHERE other_source = :id AND other_folder = :from',
];
const END_REFS = [
  'UPDATE page_refs SET path = NULL WHERE source = :id AND path IS NOT NULL',
  `UPDATE OR REPLACE seen SET source = source || ' (removed)' WHERE source = :id`,
];

/**
 * Keeps history and citations with the notes that they are about: they follow a source to its new folder, and
 * never pass to other notes that are given its id.
 */
export function followHistory({ store, home }: Context): () => void {
  function run(statements: string[], values: Record<string, string>): void {
    const db = openActivityDb(home, { durable: true });
    try {
      transaction(db, () => statements.forEach((sql) => db.prepare(sql).run(values)));
    } finally {
      db.close();
    }
  }

  return store.onChange((state, before) => {
    if (state.sources === before.sources) return;
    for (const { id, key, folder } of state.sources) {
      const lastHolder = [...before.formerSources, ...before.sources].findLast((each) => each.id === id);
      if (lastHolder?.key !== key) run(END_REFS, { id });
      else if (lastHolder.folder !== folder) run(MOVE_CHANGES, { id, from: lastHolder.folder, to: folder });
    }
  });
}
