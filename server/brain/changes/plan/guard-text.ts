import { AppError } from '../../../contract/errors.ts';
import { LIMITS, MB } from '../../../contract/limits.ts';
import { assertNoActiveContentAdded, assertNoActiveContentWoken } from '../../../markdown/active-content.ts';
import { readHead } from '../../../markdown/head.ts';
import { assertNothingLifted, withHiddenKept } from '../../../markdown/keep-hidden.ts';
import { marksOf, parsePage } from '../../../markdown/parse-page.ts';
import { nearMissOf } from '../../catalog/content.ts';
import { isReleasedBy, type SecretReleases } from '../../catalog/secrets.ts';
import type { Standing } from '../../gate/page-text.ts';

export function assertFits(bytes: number): void {
  if (bytes <= LIMITS.pageWrittenBytes) return;
  throw new AppError(
    'page_too_large',
    `A client may write a file of at most ${LIMITS.pageWrittenBytes / MB} MB. Nothing was written.`,
    'Split the text over several pages.',
  );
}

export function assertOneChange(files: number, bytes: number): void {
  if (files <= LIMITS.filesInChange && bytes <= LIMITS.changeBytes) return;
  throw new AppError(
    'too_much_work',
    `One change may take in ${LIMITS.filesInChange.toLocaleString('en')} files and ${LIMITS.changeBytes / MB} MB of text. Nothing was changed.`,
    'Do it one folder at a time.',
  );
}

function assertIsText(before: string, after: string): void {
  if (after.isWellFormed() && (!after.includes('\0') || before.includes('\0'))) return;
  throw new AppError(
    'invalid_params',
    'The text holds a NUL or half of a surrogate pair, which a Markdown file cannot store.',
    'Send whole characters only.',
  );
}

/** A page before an edit, as plain data. */
export interface PageBefore extends Pick<Standing, 'state' | 'text'> {
  fileText: string;
  releases: SecretReleases;
}

/** The file's new text, from the visible text that a client asks for, if the client may write that. */
export function guardedFileText(page: PageBefore, text: string, allowsActiveContent: boolean): string {
  assertFits(Buffer.byteLength(text));
  assertIsText(page.text, text);
  const fileText = withHiddenKept(page.fileText, text, isReleasedBy(page.releases), page.text);
  if (page.state !== 'page') assertNothingLifted(parsePage(page.fileText, ''), fileText);
  if (allowsActiveContent) return fileText;
  // The visible text first, so that a refusal which quotes text never quotes a hidden row.
  assertNoActiveContentAdded(page.text, text);
  assertNoActiveContentWoken(page.fileText, fileText);
  return fileText;
}

export function privacyRefusal(message: string): AppError {
  return new AppError(
    'protected_text',
    message,
    'Choose another name. To hide pages, set the property "private" to true.',
  );
}

/** Nobody reads each page of a replacement or a rename, so neither may do more than it seems to. */
export function assertNoSideEffect(
  before: string,
  text: string,
  page: { path: string; nearMiss: string | null },
): void {
  const after = marksOf(text);
  if (after.private || nearMissOf(page.path, after) !== page.nearMiss)
    throw privacyRefusal('This edit would change whether the page is hidden.');
  if (after.problem && !readHead(before).problem)
    throw new AppError(
      'invalid_frontmatter',
      'This edit would break the frontmatter.',
      'Use a narrower pattern.',
    );
}
