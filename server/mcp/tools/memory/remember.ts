import { z } from 'zod';
import { remember as rememberFact } from '../../../brain/memory/remember.ts';
import { timestamp } from '../../../brain/timestamp.ts';
import { AppError } from '../../../contract/errors.ts';
import { ADDS, defineTool } from '../../tool.ts';
import { originOf } from '../write/answer.ts';
import { writeInput } from '../write/params.ts';
import { time, timeOf } from '../read/times.ts';
import { entityName, PROTOCOL } from './params.ts';

export const remember = defineTool({
  name: 'remember',
  title: 'Remember a fact',
  description: 'Save one short, lasting fact for later conversations. The same fact is stored once.',
  scope: 'write',
  forInbox: true,
  hints: ADDS,
  input: writeInput({
    fact: z
      .string()
      .trim()
      .min(1)
      .max(2000)
      .refine((text) => !/^~~.+~~$/s.test(text), 'a fact that is struck out counts as forgotten'),
    provenance: z.string().trim().min(1).max(500).describe('Where it comes from, e.g. "user said in chat"'),
    entity: entityName.optional().describe('Who or what it is about'),
    kind: z.enum(['fact', 'preference', 'commitment', 'event', 'belief']).default('fact'),
    ttl: time.describe('When it expires: 30d, 12h or ISO time'),
    visibility: z.enum(['world', 'private']).default('world').describe('private: no client can read it back'),
  }),
  unlisted: ['source_id'],
  async run(input, { view }) {
    const { fact: claim, provenance, entity, kind, visibility, source_id: source } = input;
    const validUntil = expiryOf(input.ttl, view.now());
    const fact = { claim, provenance, entity, kind, visibility, source, validUntil };
    return { ...PROTOCOL, ...(await rememberFact(view, fact, originOf('remember', input))) };
  },
});

function expiryOf(ttl: string | undefined, now: number): string | null {
  const until = timeOf(ttl, now, 'ahead');
  if (until === undefined) return null;
  if (until > now) return timestamp(until);
  throw new AppError('invalid_params', 'ttl: this time has passed.', 'Give a later time, or leave it out.');
}
