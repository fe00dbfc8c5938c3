import { existsSync, readdirSync, readlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { openCacheDb } from '../../../server/brain/catalog/cache-db.ts';
import { openDatabase } from '../../../server/platform/sqlite.ts';
import { scratchFolder } from '../../support/disk.ts';

const HANDLES = '/proc/self/fd';
const openFiles = () =>
  readdirSync(HANDLES)
    .map((handle) => join(HANDLES, handle))
    .filter((link) => existsSync(link))
    .map((link) => readlinkSync(link));

test.runIf(process.platform === 'linux')(
  'a cache of another version is closed before it is deleted, as Windows demands',
  () => {
    const file = join(scratchFolder(), 'cache.db');
    const old = openDatabase(file);
    old.exec("CREATE VIEW format AS SELECT '1' AS version");
    old.close();

    const { db } = openCacheDb(file, { version: '2', schema: 'CREATE TABLE a (b)', verify: true });
    expect(openFiles().filter((path) => path === file || path === `${file} (deleted)`)).toEqual([file]);
    db.close();
  },
);
