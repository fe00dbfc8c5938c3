// The index knows where a file's secrets are, and never what they say.
import { createHmac, randomBytes } from 'node:crypto';
import type { FoundSecret, IsReleased } from '../../markdown/secrets/mask.ts';
import { slugOf } from '../formats/slug.ts';
import type { CacheDb } from './cache-db.ts';
import type { Place } from './config.ts';
import type { CatalogParts } from './parts.ts';

export interface StoredSecret extends Omit<FoundSecret, 'value'> {
  /** What a release names. */
  cause: string;
}

/** The secrets of one file that the owner has released. */
export interface SecretReleases {
  key: string;
  causes: string[];
}

export const NO_RELEASES: SecretReleases = { key: '', causes: [] };

type Deps = Pick<CatalogParts, 'sql' | 'sources' | 'secretKey'>;

/** Keyed, since a plain hash of a PIN in `state.json` would give the PIN away. */
function causeOf(value: string, key: string): string {
  const plain = value.replaceAll('\r\n', '\n');
  return `secret ${createHmac('sha256', key).update(plain).digest('base64url').slice(0, 22)}`;
}

/** If the key is lost, released secrets are masked again. */
export function secretKeyIn(memory: CacheDb): string {
  memory.db.exec('CREATE TABLE IF NOT EXISTS secret_key (id INTEGER PRIMARY KEY, key TEXT NOT NULL)');
  const known = memory.get<{ key: string }>('SELECT key FROM secret_key')?.key;
  const key = known ?? randomBytes(32).toString('base64url');
  if (!known) memory.run('INSERT INTO secret_key VALUES (1, ?)', key);
  return key;
}

export function secretReleasesOf({ sources, secretKey }: Deps, { source, path }: Place): SecretReleases {
  const slug = slugOf(path);
  const released = sources.get(source)?.released.filter((each) => each.slug === slug) ?? [];
  return { key: secretKey, causes: released.map(({ cause }) => cause) };
}

export function isReleasedBy({ key, causes }: SecretReleases): IsReleased {
  const released = new Set(causes);
  return (value) => released.size > 0 && released.has(causeOf(value, key));
}

export function storedSecrets(secrets: FoundSecret[], { key }: SecretReleases): StoredSecret[] {
  return secrets.map(({ value, ...secret }) => ({ ...secret, cause: causeOf(value, key) }));
}

export function putSecrets(sql: CacheDb, id: number, secrets: StoredSecret[]): void {
  if (secrets.length === 0) return;
  const isMasked = secrets.some((secret) => secret.isMasked);
  sql.run('INSERT INTO secrets VALUES (?, ?, ?)', id, Number(isMasked), JSON.stringify(secrets));
}

export function hasMaskedSecret(sql: CacheDb, id: number): boolean {
  return sql.get('SELECT 1 FROM secrets WHERE id = ? AND is_masked', id) !== undefined;
}

/** Every file of a source that has secrets, masked or released. */
export function secretsIn(
  sql: CacheDb,
  source: string,
): { id: number; path: string; secrets: StoredSecret[] }[] {
  return sql
    .all<{ id: number; path: string; list: string }>(
      'SELECT id, path, list FROM secrets CROSS JOIN files USING (id) WHERE source = ?',
      source,
    )
    .map(({ list, ...file }) => ({ ...file, secrets: JSON.parse(list) }));
}

/** Marks as stale the files whose masks and releases disagree, and gives their paths. */
export function outdateSecrets(deps: Deps, source: string): string[] {
  const stale = secretsIn(deps.sql, source).filter(({ path, secrets }) => {
    const released = new Set(secretReleasesOf(deps, { source, path }).causes);
    return secrets.some(({ cause, isMasked }) => isMasked === released.has(cause));
  });
  for (const { id } of stale) deps.sql.run("UPDATE files SET stamp = '', digest = NULL WHERE id = ?", id);
  return stale.map(({ path }) => path);
}
