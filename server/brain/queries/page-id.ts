import { z } from 'zod';
import { AppError } from '../../contract/errors.ts';

const PREFIX = 'page:v1:';

export interface PageId {
  source: string;
  slug: string;
  /** Finds the page after a move, and tells it from a later page at the same slug. */
  ref: string;
  /** Where a later part of a long page starts. */
  offset: number;
}

const Encoded = z.tuple([z.string(), z.string(), z.string(), z.int().min(0).optional()]);

export function isPageId(text: string): boolean {
  return text.startsWith(PREFIX);
}

export function encodePageId({ source, slug, ref, offset }: PageId): string {
  const fields = offset === 0 ? [source, slug, ref] : [source, slug, ref, offset];
  return PREFIX + Buffer.from(JSON.stringify(fields)).toString('base64url');
}

export function decodePageId(id: string): PageId {
  try {
    const json = Buffer.from(id.slice(PREFIX.length), 'base64url').toString();
    const [source, slug, ref, offset = 0] = Encoded.parse(JSON.parse(json));
    return { source, slug, ref, offset };
  } catch (cause) {
    throw new AppError('invalid_params', 'This id is malformed.', 'Pass an id exactly as search gave it.', {
      cause,
    });
  }
}
