import { z } from 'zod';
import { FolderPath } from '../../../contract/grant.ts';
import { LIMITS } from '../../../contract/limits.ts';

export { day, dayOf, timeOf } from './times.ts';

export const slug = z.string().min(1);

export const optionalText = z.string().optional();

/** GBrain's `__all__` means what leaving it out means. */
export const sourceId = optionalText.transform((id) => (id === '__all__' ? undefined : id)).optional();

export const queryText = z
  .string()
  .max(LIMITS.queryChars, `the limit is ${LIMITS.queryChars.toLocaleString('en')} characters`);

/** Asking for more than `most` gives `most`, as GBrain does. */
export function limit(usual: number, most: number): z.ZodType<number, number | undefined> {
  return z
    .number()
    .min(1)
    .default(usual)
    .transform((asked) => Math.min(Math.floor(asked), most));
}

export const offset = z
  .number()
  .refine((count) => count >= 0 && count <= 1e9, 'use the next_offset of the last answer')
  .default(0)
  .transform(Math.floor);

/** A list, or GBrain's comma-separated string. */
export const types = z
  .union([z.array(z.string()), z.string().transform((list) => list.split(',').map((type) => type.trim()))])
  .optional();

/** Without it, the hits of a search share one budget. */
export const snippetChars = z
  .number()
  .min(1)
  .transform((asked) => Math.min(Math.floor(asked), 600))
  .optional();

export const folder = z.string().pipe(FolderPath).optional();

export const onePage = optionalText.describe('Only this page');

export const tag = z
  .string()
  .transform((name) => name.replace(/^#/, ''))
  .optional();
