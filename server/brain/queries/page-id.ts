import { AppError } from '../../contract/errors.ts';
import { parseJson } from '../../platform/json.ts';

export interface PageId {
  /** Finds the page after a move, and tells it from a later page at the same slug. */
  ref: string;
  /** Where in a long page to start reading. */
  offset: number;
  /** Where the page was when a version 1 id was given out. Clients still hold those. */
  atFirst?: { source: string; slug: string };
}

const VERSION_1 = 'page:v1:';
const VERSION_2 = 'page:v2:';
const REF_AND_OFFSET = /^([\w-]{16})(?::(\d{1,9}))?$/;
/** Users paste the link that a page was cited by. */
const CITED_URL = /^https?:\/\/[^/]+\/p\/([\w-]{16})$/;

export function isPageId(text: string): boolean {
  return text.startsWith(VERSION_2) || text.startsWith(VERSION_1) || CITED_URL.test(text);
}

export function encodePageId({ ref, offset }: PageId): string {
  return offset === 0 ? VERSION_2 + ref : `${VERSION_2}${ref}:${offset}`;
}

export function decodePageId(id: string): PageId {
  if (id.startsWith(VERSION_1)) return decodeVersion1(id.slice(VERSION_1.length));
  const [, ref, offset = 0] = CITED_URL.exec(id) ?? REF_AND_OFFSET.exec(id.slice(VERSION_2.length)) ?? [];
  if (!ref) throw malformed();
  return { ref, offset: Number(offset) };
}

function decodeVersion1(encoded: string): PageId {
  const fields = parseJson(Buffer.from(encoded, 'base64url').toString());
  const [source, slug, ref, offset = 0, ...extra] = Array.isArray(fields) ? fields : [];
  const isPlace = [source, slug, ref].every((field) => typeof field === 'string');
  if (!isPlace || extra.length > 0 || !Number.isSafeInteger(offset) || offset < 0) throw malformed();
  return { ref, offset, atFirst: { source, slug } };
}

function malformed(): AppError {
  return new AppError('invalid_params', 'This id is malformed.', 'Pass an id exactly as search gave it.');
}
