import PostalMime, { type Address } from 'postal-mime';
import { clip } from './compact.ts';
import { htmlAsText } from './html.ts';

const BODY_CHARS = 20_000;
const HEADER_CHARS = 1000;
const MAX_ATTACHMENTS = 50;
const STUB_CHARS = 500;
const TOO_LONG = '[too long to read here]';
const LONG_LINK = /(https?:\/\/[\w.:-]+\/)[\w%&#=?/.:~+-]{100,}/g;
/** Links in a message's opening are never shortened. */
const OPENING_CHARS = 2000;

/** Gmail's MessagePart. */
export interface Part {
  mimeType?: string;
  filename?: string;
  headers?: { name: string; value: string }[];
  body?: { data?: string; attachmentId?: string };
  parts?: Part[];
}

export interface Mail {
  from?: string | undefined;
  to?: string | undefined;
  cc?: string | undefined;
  subject?: string | undefined;
  text?: string | undefined;
  attachments?: string[] | undefined;
}

function spell(addresses: (Address | undefined)[] = []): string | undefined {
  const mailboxes = addresses.flatMap((each) => each?.group ?? each ?? []);
  return clip(
    mailboxes.map(({ name, address }) => (name ? `${name} <${address}>` : address)).join(', '),
    HEADER_CHARS,
  );
}

function contentOf(text: string, names: (string | null | undefined)[]): Mail {
  // Tracking links would crowd out the words of a long message.
  const shortened = (link: string, site: string, at: number): string =>
    at < OPENING_CHARS ? link : `${site}…`;
  const body = text.length > BODY_CHARS ? text.replaceAll(LONG_LINK, shortened) : text;
  const attachments = names.slice(0, MAX_ATTACHMENTS).map((name) => clip(name, 100) ?? '(unnamed)');
  if (names.length > MAX_ATTACHMENTS) attachments.push(`[cut short: ${names.length - MAX_ATTACHMENTS} more]`);
  return {
    text: clip(body, BODY_CHARS),
    attachments: attachments.length > 0 ? attachments : undefined,
  };
}

const lettersIn = (text: string): number => text.replaceAll(/https?:\S+|\P{L}/gu, '').length;

/** The plain text, unless it is a stub that only points to the HTML. */
function betterOf(plain: string, rich: () => string): string {
  if (plain.length > STUB_CHARS) return plain;
  const text = rich();
  return !plain || lettersIn(text) > 2 * lettersIn(plain) ? text : plain;
}

/** Decodes a whole message, or only its headers. */
export async function decodeMail(message: Uint8Array): Promise<Mail> {
  const { from, to, cc, subject, text = '', html = '', attachments } = await PostalMime.parse(message);
  return {
    from: spell([from]),
    to: spell(to),
    cc: spell(cc),
    subject: clip(subject, HEADER_CHARS),
    ...contentOf(
      betterOf(text.trim(), () => htmlAsText(html)),
      attachments.map(({ filename }) => filename),
    ),
  };
}

const flatten = (part: Part): Part[] => [part, ...(part.parts ?? []).flatMap(flatten)];

/** Alternatives come with the richest last. Other parts follow each other, as the text around a photo does. */
function textOf({ mimeType, filename, body, parts }: Part): string {
  if (filename) return '';
  if (parts) {
    const texts = parts.map(textOf).filter(Boolean);
    if (mimeType !== 'multipart/alternative') return texts.join('\n\n');
    const [plain = texts[0] ?? '', ...richer] = texts.filter((text) => text !== TOO_LONG);
    return betterOf(plain, () => richer.at(-1) ?? '');
  }
  if (mimeType !== 'text/plain' && mimeType !== 'text/html') return '';
  // Gmail keeps a very long text apart, as it does an attachment.
  if (body?.attachmentId) return TOO_LONG;
  const text = Buffer.from(body?.data ?? '', 'base64url').toString();
  return mimeType === 'text/html' ? htmlAsText(text) : text.trim();
}

/** Reads a message that Gmail has taken apart, which spares downloading its attachments. */
export async function decodeParts(payload: Part = {}): Promise<Mail> {
  const headers = (payload.headers ?? []).filter(({ name }) => /^(from|to|cc|subject)$/i.test(name));
  const head = headers.map(({ name, value }) => `${name}: ${value.replaceAll(/[\r\n]/g, ' ')}\r\n`).join('');
  const names = flatten(payload)
    .map(({ filename }) => filename)
    .filter(Boolean);
  return { ...(await decodeMail(Buffer.from(`${head}\r\n`))), ...contentOf(textOf(payload), names) };
}
