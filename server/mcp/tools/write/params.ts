import { z } from 'zod';
import { sourceId } from '../read/params.ts';

export const requestId = z.string().max(200).optional().describe('Any unique string; makes a retry safe');

const MOST_PROPERTIES = 50;

export const properties = z
  .record(z.string(), z.unknown())
  .refine((all) => Object.keys(all).length <= MOST_PROPERTIES, `the limit is ${MOST_PROPERTIES} in one call`)
  .optional()
  .describe('Frontmatter to set; null removes a key');

const writeParams = { source_id: sourceId, request_id: requestId };

/** Parameters that other servers have, each with what to do instead. Ignoring one would do damage. */
type Unsupported = Record<string, string>;

export const PRIVACY_PARAMS: Unsupported = {
  visibility: 'Put "visibility: private" in the frontmatter to hide a page from every client.',
  private: 'Put "private: true" in the frontmatter to hide a page from every client.',
};

/** A write tool's parameters, with those that every write takes. Unknown ones are ignored. */
export function writeInput<Shape extends z.ZodRawShape>(
  shape: Shape,
  unsupported: Unsupported = {},
): z.ZodObject<Shape & typeof writeParams> {
  const refused = Object.entries({
    dry_run: 'Every write is real, and the user can undo it.',
    ...unsupported,
  }).filter(([name]) => !(name in shape));
  const schema = z
    .looseObject({ ...shape, ...writeParams })
    .superRefine((input: Record<string, unknown>, context) => {
      for (const [name, instead] of refused.filter(([each]) => input[each])) {
        context.addIssue({
          code: 'custom',
          path: [name],
          message: `not supported, so nothing was written. ${instead}`,
        });
      }
    });
  return schema as z.ZodObject<Shape & typeof writeParams>;
}
