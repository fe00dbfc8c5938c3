import fc from 'fast-check';
import { expect, test } from 'vitest';
import { frame } from '../../../server/accounts/frame.ts';

test('no text can end the frame, and all of it reads back unchanged', () => {
  const [begin, , end] = frame(null).split('\n');
  const piece = fc.oneof(
    fc.constantFrom(begin, end, '<', '<<', '\\', '\n', '\r', '\u0085', '\u2028', '\u2029', '\v', '\ud83d'),
    fc.string({ unit: 'binary' }),
  );
  fc.assert(
    fc.property(fc.array(piece), (pieces) => {
      const data = { [pieces.join('')]: pieces.join('') };
      const lines = frame(data).split(/[\n\v\f\r\u0085\u2028\u2029]/);
      expect(lines).toEqual([begin, expect.not.stringContaining('<<'), end]);
      expect(JSON.parse(lines[1])).toEqual(data);
    }),
    { seed: 1, numRuns: 300 },
  );
});
