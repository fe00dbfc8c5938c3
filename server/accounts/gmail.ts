import { AppError } from '../contract/errors.ts';
import { MB } from '../contract/limits.ts';
import { clip, fitting, type Listing, squeezed } from './compact.ts';
import { UNREADABLE } from './decoder.ts';
import type { Get, Query } from './get.ts';
import { withLocalDates } from './gmail-dates.ts';
import type { Reader } from './google-account.ts';
import type { Part } from './mail.ts';

const ME = ['gmail', 'v1', 'users', 'me'];
/** Above this a message is mostly attachments, which are not worth downloading for their names. */
const MAX_RAW_BYTES = 1 * MB;
const THREAD_PAGE = 20;
/** Gmail refuses a user's requests when too many run together. */
const AT_ONCE = 5;
const WHOLE_AT_ONCE = 2;

interface Message {
  id: string;
  threadId: string;
  labelIds?: string[];
  snippet?: string;
  internalDate?: string;
  sizeEstimate?: number;
  payload?: Part;
  raw?: string;
}

const receivedAt = ({ internalDate }: Message): string | undefined =>
  internalDate && new Date(Number(internalDate)).toISOString();

const marksOf = ({ labelIds }: Message): object => ({
  draft: labelIds?.includes('DRAFT') || undefined,
  in_trash: labelIds?.includes('TRASH') || undefined,
  spam: labelIds?.includes('SPAM') || undefined,
});

async function inBatches<Item, Result>(
  items: Item[],
  read: (item: Item) => Promise<Result>,
): Promise<Result[]> {
  const results: Result[] = [];
  for (let from = 0; from < items.length; from += AT_ONCE)
    results.push(...(await Promise.all(items.slice(from, from + AT_ONCE).map(read))));
  return results;
}

/** Null for one that has gone since it was listed, as a draft does each time it is saved. */
async function getMessage(get: Get, id: string, query: Query): Promise<Message | null> {
  try {
    return (await get<Message>([...ME, 'messages', id], query)).body;
  } catch (error) {
    if (error instanceof AppError && error.code === 'not_found') return null;
    throw error;
  }
}

async function summarise({ get, decode }: Reader, id: string): Promise<object | null> {
  const message = await getMessage(get, id, {
    format: 'metadata',
    metadataHeaders: ['From', 'To', 'Subject'],
  });
  if (!message) return null;
  const head = await decode((calls) => calls.decodeParts(message.payload));
  return {
    thread_id: message.threadId,
    date: receivedAt(message),
    from: clip(head?.from, 200),
    to: clip(head?.to, 200),
    subject: head ? head.subject : UNREADABLE,
    // Gmail escapes a snippet as HTML.
    snippet: await decode((calls) => calls.htmlAsText(message.snippet ?? '')),
    unread: message.labelIds?.includes('UNREAD'),
    ...marksOf(message),
  };
}

export async function searchMail(
  reader: Reader,
  query: string,
  limit: number,
  pageToken?: string,
): Promise<Listing> {
  const { body } = await reader.get<{ messages?: Message[]; nextPageToken?: string }>([...ME, 'messages'], {
    q: withLocalDates(query),
    maxResults: limit,
    pageToken,
  });
  const found = await inBatches(body.messages ?? [], ({ id }) => summarise(reader, id));
  const results = found.filter((message) => message !== null);
  return squeezed({
    results,
    cut_short: body.nextPageToken !== undefined,
    next_page_token: body.nextPageToken,
  });
}

async function readMessage(
  { get, decode }: Reader,
  { id, sizeEstimate = Infinity }: Message,
): Promise<object> {
  const message = await getMessage(get, id, { format: sizeEstimate > MAX_RAW_BYTES ? 'full' : 'raw' });
  if (!message) return { text: '[deleted]' };
  const { raw, payload } = message;
  const mail = await decode((calls) =>
    raw === undefined ? calls.decodeParts(payload) : calls.decodeMail(Buffer.from(raw, 'base64url')),
  );
  return {
    date: receivedAt(message),
    ...marksOf(message),
    ...(mail ?? { text: UNREADABLE }),
  };
}

/** Stops at the first batch that overflows the answer, since a whole message costs much of Gmail's quota. */
async function readWhatFits(reader: Reader, messages: Message[]): Promise<object[]> {
  const read: object[] = [];
  for (let from = 0; from < messages.length && fitting(read).length === read.length; from += WHOLE_AT_ONCE) {
    const batch = messages.slice(from, from + WHOLE_AT_ONCE);
    read.push(...(await Promise.all(batch.map((message) => readMessage(reader, message)))));
  }
  return fitting(read);
}

/** Gmail's own view of a thread leaves these out, unless there is nothing else in it. */
function withoutDiscarded(messages: Message[]): Message[] {
  const kept = messages.filter(
    ({ labelIds = [] }) => !labelIds.includes('TRASH') && !labelIds.includes('SPAM'),
  );
  return kept.length > 0 ? kept : messages;
}

/** Oldest first, from `offset`, as many messages as fit in one answer. */
export async function readThread(reader: Reader, id: string, offset: number): Promise<Listing> {
  const { body } = await reader.get<{ messages?: Message[] }>([...ME, 'threads', id], { format: 'minimal' });
  const all = body.messages ?? [];
  const messages = withoutDiscarded(all);
  const results = await readWhatFits(reader, messages.slice(offset, offset + THREAD_PAGE));
  const next = offset + results.length;
  return {
    results,
    total: messages.length,
    left_out_as_trash_or_spam: all.length - messages.length || undefined,
    cut_short: next < messages.length,
    next_offset: next < messages.length ? next : undefined,
  };
}
