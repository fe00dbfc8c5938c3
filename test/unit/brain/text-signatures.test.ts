import { expect, test } from 'vitest';
import { openIndexDb } from '../../../server/brain/catalog/tables.ts';
import { mayMeet, signatureOf } from '../../../server/brain/catalog/text-signatures.ts';

test('a short, rare text rules out the pages that lack it', () => {
  const sql = openIndexDb(':memory:');
  const ids = Array.from({ length: 300 }, (_, id) => id);
  for (const id of ids) {
    const text = `Meeting ${id * 7919}: we spoke of the plan for week ${id}.${id === 280 ? ' Ask about GPT.' : ''}`;
    sql.run('INSERT INTO signatures VALUES (?, ?)', id, signatureOf(text));
  }
  for (const need of ['gpt', 'Gp']) expect(ids.filter(mayMeet(sql, need))).toEqual([280]);
});
