import { foldPath } from '../../access/fence.ts';
import { aboutOf, sortableDate } from '../../markdown/facts.ts';
import { propertyKey } from '../../markdown/typed-properties.ts';
import { transaction } from '../../platform/sqlite.ts';
import type { FileRow } from '../catalog/catalog.ts';
import type { Content, StoredLink } from '../catalog/content.ts';
import { dateOf } from '../catalog/daily-dates.ts';
import type { FileFacts, Loaded } from './load-file.ts';
import type { CatalogParts } from '../catalog/parts.ts';
import type { SearchEngine } from '../search/engine.ts';
import { isAttachment, isFurther } from '../formats/table.ts';
import { nameOf } from '../paths.ts';
import type { Follower, Update } from './parts.ts';
import { putSecrets } from '../catalog/secrets.ts';
import { stemsOf } from '../catalog/stems.ts';
import { linkTerms } from '../catalog/terms.ts';

export type WriteCatalog = (updates: Update[], follower: Follower) => void;

type Outcome<Name> = Extract<Loaded, { outcome: Name }>;

// Editors save by replacing the file, which gives it a new time of birth: the earliest is kept.
const PUT_FILE = `
  REPLACE INTO files (id, source, path, folded, state, problem, stamp, digest, identity, size, updated_at, created_at,
                      simple_slug, title, type, date, tags, property_keys, near_miss, is_attachment, is_further, own_date,
                      types)
  VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ifnull((SELECT min(created_at, ?12) FROM files WHERE id = ?1), ?12),
          ?13, ?14, ?15, ?16, ?17, ?18, ?19, ?20, ?21, ?22, ?23)`;

const PUT_TASKS = `
  INSERT INTO tasks SELECT f.id, source || '/' || f.path, value ->> 0, value ->> 1, value ->> 2, value ->> 3, value ->> 4
  FROM files f, json_each(?2) WHERE f.id = ?1`;

/** The one way that the catalog and the search tables change: together. */
export function catalogWriter(
  { sources, sql, catalog, orders, facets, resolutions }: CatalogParts,
  engine: SearchEngine,
): WriteCatalog {
  // FTS5 writes a segment whenever another statement comes between two of its rows, so these wait for the batch's end.
  const newTerms = new Map<number, string>();
  const oldTerms = new Set<number>();

  function forgetContent(id: number): void {
    sql.run(
      'DELETE FROM names WHERE id = ?1 AND name IN (SELECT value FROM contents c, json_each(c.names) WHERE c.id = ?1)',
      id,
    );
    sql.run('DELETE FROM contents WHERE id = ?', id);
    oldTerms.add(id);
    sql.run('DELETE FROM facts WHERE id = ?', id);
    sql.run('DELETE FROM tasks WHERE id = ?', id);
    sql.run('DELETE FROM signatures WHERE id = ?', id);
    sql.run('DELETE FROM secrets WHERE id = ?', id);
  }

  /** Their keys come from the file's row, so this goes before that row changes. */
  function forgetProperties(id: number): void {
    const names = sql.column<string>(
      'SELECT value FROM files f, json_each(property_keys) WHERE f.id = ?',
      id,
    );
    const keys = JSON.stringify(names.map(propertyKey));
    sql.run('DELETE FROM properties WHERE id = ? AND key IN (SELECT value FROM json_each(?))', id, keys);
  }

  function putContent(id: number, content: Content): void {
    const { namesJson, linksJson, bodyStart, detailsJson, text } = content;
    sql.run(
      'INSERT INTO contents VALUES (?, ?, ?, ?, ?, ?, ?, ?)',
      id,
      namesJson,
      linksJson,
      bodyStart,
      content.sketchJson,
      content.opening,
      detailsJson,
      text,
    );
    sql.run('INSERT OR IGNORE INTO names SELECT value, ? FROM json_each(?)', id, namesJson);
    sql.run('REPLACE INTO properties SELECT key, ?, value FROM json_each(?)', id, content.propertiesJson);
    newTerms.set(id, content.terms);
    if (content.tasksJson) sql.run(PUT_TASKS, id, content.tasksJson);
    if (content.signature) sql.run('INSERT INTO signatures VALUES (?, ?)', id, content.signature);
    for (const fact of content.facts) {
      const words = ` ${stemsOf(`${nameOf(aboutOf(fact)?.name ?? '') || content.title} ${fact.claim}`).join(' ')} `;
      sql.run(
        'INSERT INTO facts VALUES (?, ?, ?, ?, ?)',
        id,
        words,
        sortableDate(fact.validFrom),
        Number(fact.retired),
        JSON.stringify(fact),
      );
    }
  }

  function putParsed(
    { source, path, known }: Update,
    { file, content, secrets = [], reason }: Outcome<'parsed'>,
  ): void {
    const { state, analyzed } = content;
    if (known) forgetProperties(known.id);
    const id = sql.run(
      PUT_FILE,
      known?.id ?? null,
      source,
      path,
      foldPath(path),
      state,
      reason ?? null,
      file.stamp,
      file.digest,
      file.identity,
      file.size,
      file.updatedAt,
      file.createdAt,
      content.simpleSlug,
      content.title,
      content.type,
      dateOf(sources.get(source), path, content.date),
      content.tagsJson,
      content.propertyKeysJson,
      content.nearMiss,
      Number(isAttachment(path)),
      Number(isFurther(path)),
      content.date,
      content.typesJson,
    );
    orders.note(id);
    facets.note(id);
    resolutions.note(id);
    if (known) forgetContent(id);
    putContent(id, content);
    putSecrets(sql, id, secrets);
    if (analyzed) engine.put(id, analyzed);
    else if (known) engine.remove(id);
  }

  function addLinks(id: number, path: string, added: StoredLink[]): void {
    const links = [
      ...new Map([...catalog.linksOf(id), ...added].map((link) => [link.join(), link])).values(),
    ];
    sql.run(
      "INSERT INTO contents (id, names, links, body_start) VALUES (?1, '[]', ?2, 0) ON CONFLICT DO UPDATE SET links = ?2",
      id,
      JSON.stringify(links),
    );
    oldTerms.add(id);
    newTerms.set(id, linkTerms(path, links).join(' '));
  }

  /** Its links stay, so that what it embeds stays hidden; and so does the knowledge that it is private. */
  function putProblem({ source, path, known }: Update, { reason, stamp, embeds }: Outcome<'problem'>): void {
    const state = known?.state === 'private' ? 'private' : 'problem';
    const id =
      known?.id ??
      sql.run(
        "INSERT INTO files (source, path, folded, state, stamp) VALUES (?, ?, ?, '', '')",
        source,
        path,
        foldPath(path),
      );
    sql.run(
      'UPDATE files SET state = ?, problem = ?, stamp = ?, digest = NULL WHERE id = ?',
      state,
      reason,
      stamp,
      id,
    );
    if (embeds?.length) addLinks(id, path, embeds);
    engine.remove(id);
  }

  function touch(known: FileRow, { stamp, identity, updatedAt }: FileFacts): void {
    sql.run(
      'UPDATE files SET stamp = ?, identity = ?, updated_at = ? WHERE id = ?',
      stamp,
      identity,
      updatedAt,
      known.id,
    );
    if (updatedAt !== known.updatedAt) orders.note(known.id);
    facets.note(known.id);
  }

  function remove(file: FileRow): void {
    sql.run(
      'INSERT OR REPLACE INTO departed (identity, source, path) SELECT identity, source, path FROM files WHERE id = ? AND identity IS NOT NULL',
      file.id,
    );
    forgetProperties(file.id);
    sql.run('DELETE FROM files WHERE id = ?', file.id);
    orders.note(file.id);
    facets.note(file.id);
    resolutions.note(file.id);
    forgetContent(file.id);
    engine.remove(file.id);
  }

  function write(update: Update): void {
    const { known, loaded } = update;
    if (loaded.outcome === 'parsed') putParsed(update, loaded);
    else if (loaded.outcome === 'problem') putProblem(update, loaded);
    else if (known && loaded.outcome === 'same') touch(known, loaded.file);
    else if (known) remove(known);
  }

  return (updates, follower) => {
    try {
      transaction(sql.db, () => {
        updates.forEach(write);
        if (oldTerms.size > 0)
          sql.run(
            'DELETE FROM terms WHERE rowid IN (SELECT value FROM json_each(?))',
            JSON.stringify([...oldTerms]),
          );
        sql.run(
          'INSERT INTO terms (rowid, words) SELECT value ->> 0, value ->> 1 FROM json_each(?)',
          JSON.stringify([...newTerms].sort(([a], [b]) => a - b)),
        );
        follower.written();
        engine.commit();
      });
    } catch (error) {
      follower.failed();
      engine.rollback();
      throw error;
    } finally {
      newTerms.clear();
      oldTerms.clear();
    }
  };
}
