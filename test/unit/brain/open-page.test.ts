import { expect, test } from 'vitest';
import { findPage } from '../../../server/brain/changes/open-page.ts';
import { makeDisk } from '../../support/disk.ts';

test('a page that the owner makes private just after the index found it is not opened', async () => {
  const disk = await makeDisk();
  const open = (saved: string) => {
    async function find() {
      await disk.write('a.md', saved);
      return [{ source: 'default', slug: 'a', path: 'a.md', quarantined: false }];
    }
    const actor = { sources: [{ id: 'default', folder: disk.folder }] };
    return findPage({ actor, host: { find } }, { slug: 'a' });
  };
  expect(await open('text')).toMatchObject({ fileText: 'text' });
  expect(await open('text #private')).toBeUndefined();
});
