import fc from 'fast-check';
import { expect, test } from 'vitest';
import { createOrders } from '../../../server/brain/catalog/orders.ts';
import { openIndexDb } from '../../../server/brain/catalog/tables.ts';

const PUT =
  "REPLACE INTO files (id, source, path, folded, state, stamp, updated_at) VALUES (?, '', '', '', '', '', ?)";
const FILES = 30;

test('an order stays right as files come, change and go', () => {
  const change = fc.tuple(fc.nat(FILES), fc.option(fc.nat(10), { freq: 4 }));
  fc.assert(
    fc.property(fc.array(fc.array(change)), (rounds) => {
      const sql = openIndexDb(':memory:');
      const orders = createOrders(sql);
      const times = new Map<number, number>();
      for (const changes of rounds) {
        for (const [id, time] of changes) {
          if (time === null) {
            sql.run('DELETE FROM files WHERE id = ?', id);
            times.delete(id);
          } else {
            sql.run(PUT, id, time);
            times.set(id, time);
          }
          orders.note(id);
        }
        const oldestFirst = [...times].sort((a, b) => a[1] - b[1] || a[0] - b[0]).map(([id]) => id);
        const everything = new Uint8Array(FILES + 1).fill(1);
        expect(orders.slice('updated_asc', everything, { offset: 0, limit: FILES + 1 })).toEqual(oldestFirst);
      }
    }),
    { seed: 1, numRuns: 40 },
  );
});
