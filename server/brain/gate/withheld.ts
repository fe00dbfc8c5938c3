import { liesIn } from '../../access/fence.ts';
import type { WithheldFile } from '../../contract/calls/sources.ts';
import type { CacheDb } from '../catalog/cache-db.ts';
import type { FileRow } from '../catalog/catalog.ts';
import { secretsIn, type StoredSecret } from '../catalog/secrets.ts';
import { IS_MARKED } from '../catalog/tables.ts';
import type { FileMove } from '../sync/parts.ts';
import type { Evidence } from './parts.ts';
import { idsWithin } from './places.ts';
import { causeOf, type Tie } from './ties.ts';
import { isHiddenWith, tiesBehind } from './tying.ts';
import {
  causeOfMark,
  holdsOn,
  isOfSharedFormat,
  isQuarantined,
  isReleased,
  QUARANTINE,
  tiesOn,
} from './verdict.ts';

/** One reason why a file is withheld. */
interface Doubt {
  /** What a release names. */
  cause: string;
  reason: string;
  /** Set when the doubt lies on a whole folder. */
  folder?: string;
}

export interface Withheld extends WithheldFile {
  causes: string[];
}

function doubtOfMark(mark: string): Doubt {
  const cause = causeOfMark(mark);
  return mark.endsWith('/')
    ? { cause, reason: `It lies in a folder named "${mark.slice(0, -1)}".`, folder: mark.slice(0, -1) }
    : { cause, reason: `It says "${mark}", which looks like a private mark.` };
}

function doubtOfTie(tie: Tie): Doubt {
  const cause = causeOf(tie);
  const hidden = `the ${tie.to.mark === null ? 'hidden' : 'private'} file "${tie.to.path}"`;
  switch (tie.kind) {
    case 'copy':
      return { cause, reason: `It looks like a copy of ${hidden}, or of something in it.` };
    case 'attachment':
      return { cause, reason: `It is used by ${hidden}, or once was.` };
    case 'folder':
      return { cause, reason: `Its folder looks like the hidden folder "${tie.to.path}".`, folder: tie.path };
  }
}

/** A withheld page withholds its attachments, though they have no tie to it. */
function doubtsOfHolders(evidence: Evidence, file: FileRow): Doubt[] {
  // A page that is withheld only through this file is no reason. Releasing it would also cover a later mark on that page.
  const isWithheld = (holder: FileRow): boolean =>
    tiesBehind(evidence, holder, ({ page }) => page.id !== file.id).some(
      ({ to }) => !isHiddenWith(evidence, file, to),
    );
  return holdsOn(evidence, file)
    .filter(({ page }) => isWithheld(page))
    .map(({ page }) => ({
      cause: causeOf({ kind: 'attachment', to: page }),
      reason: `It is used by the withheld file "${page.path}".`,
    }));
}

function isNeverShared({ sources }: Evidence, { source, path }: FileRow): boolean {
  return sources.get(source)?.neverShared.some((folder) => liesIn(folder, path)) ?? false;
}

/** There is none on a file that is hidden for certain. `held` are the ids of those whose holders may be withheld. */
function doubtsOn(evidence: Evidence, file: FileRow, held: Set<number>): Doubt[] {
  if (file.state === 'private' || isNeverShared(evidence, file) || !isOfSharedFormat(evidence, file))
    return [];
  const own = file.nearMiss === null ? [] : [doubtOfMark(file.nearMiss)];
  const junk = {
    cause: QUARANTINE,
    reason: 'It looks like an error page or a bot check, so its text is not given.',
  };
  const ties = tiesOn(evidence, file).toSorted(
    (a, b) => Number(b.kind === 'folder') - Number(a.kind === 'folder'),
  );
  return [
    ...own.filter(({ cause }) => !isReleased(evidence, file, cause)),
    ...ties.map(doubtOfTie),
    ...(held.has(file.id) ? doubtsOfHolders(evidence, file) : []),
    ...(isQuarantined(evidence, file) ? [junk] : []),
  ];
}

function withheldAmong(evidence: Evidence, files: FileRow[], held = new Set<number>()): Withheld[] {
  return files.flatMap((file) => {
    const doubts = doubtsOn(evidence, file, held);
    const [first] = doubts;
    if (!first) return [];
    const { source, path } = file;
    const folder = first.folder && { folder: first.folder };
    return { source, path, reason: first.reason, ...folder, causes: doubts.map(({ cause }) => cause) };
  });
}

const MOST_NAMED = 5;

function reasonFor(secrets: StoredSecret[]): string {
  const named = secrets.slice(0, MOST_NAMED).map(({ kind, line }) => `a ${kind} on line ${line}`);
  const rest = secrets.length > MOST_NAMED ? [`${secrets.length - MOST_NAMED} more`] : [];
  return `Its secrets are masked: ${[...named, ...rest].join(', ')}.`;
}

/** The files that are shared but for their secrets. One that is withheld whole comes here once it is released. */
function maskedIn(evidence: Evidence, source: string, held: Set<number>): Withheld[] {
  return secretsIn(evidence.sql, source).flatMap(({ id, path, secrets }) => {
    const file = evidence.catalog.byId(id);
    const masked = secrets.filter(({ isMasked }) => isMasked);
    if (!file || masked.length === 0 || file.state === 'private' || file.state === 'problem') return [];
    if (isNeverShared(evidence, file) || doubtsOn(evidence, file, held).length > 0) return [];
    return {
      source,
      path,
      reason: reasonFor(masked),
      secrets: masked.map(({ kind, line, lead }) => ({ kind, line, lead })),
      causes: masked.map(({ cause }) => cause),
    };
  });
}

/** The files of a source that wait for the owner's decision, by path. */
export function withheld(evidence: Evidence, source: string): Withheld[] {
  const { sql, catalog, ties, holders } = evidence;
  const marked = sql.column<number>(
    `SELECT id FROM files INDEXED BY files_marked WHERE source = ? AND (${IS_MARKED})`,
    source,
  );
  // A page may hold an attachment of another source.
  const tied = [...new Set(ties.all().flatMap((tie) => idsWithin(evidence, tie)))];
  const held = new Set(holders.below(catalog.byIds(tied)).map(({ id }) => id));
  const files = catalog
    .byIds([...new Set([...marked, ...tied, ...held])])
    .filter((file) => file.source === source);
  return [...withheldAmong(evidence, files, held), ...maskedIn(evidence, source, held)].sort((a, b) =>
    a.path < b.path ? -1 : 1,
  );
}

const SCHEMA =
  'CREATE TABLE IF NOT EXISTS announced (source TEXT, path TEXT, cause TEXT, PRIMARY KEY (source, path, cause))';

export interface News {
  /** These files may newly be withheld. */
  note(files: FileRow[]): void;
  follow: (move: FileMove) => void;
  /** Tells the owner, in one notice, of all that was noted. */
  announce: () => void;
}

/** Tells of each doubt once, so that a second image pasted into a private page is no news. */
export function openNews(evidence: Evidence, memory: CacheDb, tell: (files: WithheldFile[]) => void): News {
  const noted = new Set<number>();
  memory.db.exec(SCHEMA);
  function isNews({ source, path, folder, causes: [cause = ''] }: Withheld): boolean {
    if (cause === QUARANTINE) return false;
    const about = cause.startsWith('attachment') ? '' : (folder ?? path);
    return (
      memory.get('INSERT OR IGNORE INTO announced VALUES (?, ?, ?) RETURNING 1', source, about, cause) !==
      undefined
    );
  }
  return {
    note: (files) => files.forEach(({ id }) => noted.add(id)),
    follow: ([source, from, to]) =>
      void memory.run(
        'UPDATE OR IGNORE announced SET path = ? WHERE source = ? AND path = ?',
        to,
        source,
        from,
      ),
    announce() {
      const news = withheldAmong(evidence, evidence.catalog.byIds([...noted])).filter(isNews);
      noted.clear();
      if (news.length > 0) tell(news);
    },
  };
}
