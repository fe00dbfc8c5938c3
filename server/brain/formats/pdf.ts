import { extractText, getDocumentProxy } from 'unpdf';
import { labelsIn } from '../../markdown/secrets/labels.ts';
import { type Document, type Origin, plainDocument, Unreadable } from './format.ts';
import { asTags, marksIn } from './private-marks.ts';

const NO_TEXT = 'It holds no text, so only its name can be searched. If it is a scan, run it through OCR.';

type Pdf = Awaited<ReturnType<typeof getDocumentProxy>>;

interface Annotation {
  subtype: string;
  annotationFlags: number;
  contentsObj?: { str: string };
  fieldName?: string;
  /** The field's tooltip. */
  alternativeText?: string;
  password?: boolean;
  fieldValue?: string | string[] | null;
  options?: { exportValue: string; displayValue: string }[];
}

/** The flags Hidden and NoView (ISO 32000-1, section 12.5.3). */
const UNSEEN = 0b100010;

/** A field's tooltip says more than a name such as `form[0].f1[0]`, unless that name announces a secret. */
function labelOf({ fieldName = '', alternativeText, password }: Annotation): string {
  if (password) return 'Password';
  const name = fieldName.slice(fieldName.lastIndexOf('.') + 1).replace(/\[\d+\]$/, '');
  return labelsIn(name).length > 0 ? name : alternativeText || name;
}

/** What was typed into a form's field, onto the page or into a note on it. */
function typedIn(annotation: Annotation): string {
  const { subtype, annotationFlags, contentsObj, fieldValue, options } = annotation;
  if (subtype === 'Link' || subtype === 'Popup' || annotationFlags & UNSEEN) return '';
  if (subtype !== 'Widget') return contentsObj?.str ?? '';
  const shown = new Map(options?.map((option) => [option.exportValue, option.displayValue]));
  const value = [fieldValue ?? []]
    .flat()
    .map((each) => shown.get(each) ?? each)
    .join(', ');
  // `Off` is a box that is not ticked.
  return value === '' || value === 'Off' ? '' : `${labelOf(annotation)}: ${value}`;
}

/** A word that is split by a soft hyphen is made whole. Any other is a printed hyphen: see `vite.config.ts`. */
function withoutSoftHyphens(printed: string): string {
  return printed.replaceAll(/(?<=\p{L})\u00ad\n(?=\p{Ll})/gu, '').replaceAll('\u00ad', '-');
}

async function contentOf(pdf: Pdf): Promise<{ text: string; keywords: string }> {
  const pages: string[] = [];
  for (const [at, printed] of (await extractText(pdf)).text.entries()) {
    const annotations = (await (await pdf.getPage(at + 1)).getAnnotations()) as Annotation[];
    pages.push(withoutSoftHyphens(printed), ...new Set(annotations.map(typedIn).filter(Boolean)));
  }
  const { info } = await pdf.getMetadata();
  const text = pages.join('\n\n').replaceAll(/\r\n?/g, '\n');
  return { text, keywords: (info as { Keywords?: string }).Keywords ?? '' };
}

export async function read(bytes: Buffer, { path }: Origin): Promise<Document> {
  try {
    const pdf = await getDocumentProxy(new Uint8Array(bytes), { verbosity: 0, isEvalSupported: false });
    const { text, keywords } = await contentOf(pdf).finally(() => pdf.destroy());
    const problem = text.trim() === '' ? NO_TEXT : null;
    // The owner cannot take a mark out of a PDF, such as a book on JavaScript, so it only withholds the file.
    const marks = marksIn(text, asTags(keywords));
    const nearMiss = marks.nearMiss || (marks.private ? 'private' : '');
    return { ...plainDocument(path, 'pdf', text), nearMiss, problem };
  } catch (cause) {
    throw new Unreadable(`Its text cannot be searched: ${(cause as Error).message}`, { cause });
  }
}
