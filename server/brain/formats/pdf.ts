import { extractText, getDocumentProxy } from 'unpdf';
import { isSure, labelsIn, namesSecret } from '../../markdown/secrets/labels.ts';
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

const endsInSureLabel = (text: string): boolean =>
  labelsIn(text).some((label) => isSure(label) && /^\W*$/.test(text.slice(label.end)));

/** A field's tooltip says more than a name such as `form[0].f1[0]`, unless that name announces a secret. */
function labelOf({ fieldName = '', alternativeText = '', password }: Annotation): string {
  if (password) return 'Password';
  const name = fieldName.replace(/^.*\]\./, '').replace(/\[\d+\]$/, '');
  const names = [name, alternativeText];
  const telling = names.find(endsInSureLabel) ?? names.find(namesSecret);
  return telling ?? (labelsIn(name).length > 0 ? name : alternativeText || name);
}

/** What was typed into a form's field, onto the page or into a note on it. */
function typedIn(annotation: Annotation): string {
  const { subtype, contentsObj, fieldValue, options } = annotation;
  if (subtype === 'Link' || subtype === 'Popup') return '';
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

async function contentOf(pdf: Pdf): Promise<{ text: string; unseen: string }> {
  const pages: string[] = [];
  const unseen: string[] = [];
  for (const [at, printed] of (await extractText(pdf)).text.entries()) {
    const annotations = (await (await pdf.getPage(at + 1)).getAnnotations()) as Annotation[];
    const seen = annotations.filter(({ annotationFlags }) => !(annotationFlags & UNSEEN));
    pages.push(withoutSoftHyphens(printed), ...new Set(seen.map(typedIn).filter(Boolean)));
    unseen.push(...annotations.filter(({ annotationFlags }) => annotationFlags & UNSEEN).map(typedIn));
  }
  const { info } = await pdf.getMetadata();
  const text = pages.join('\n\n').replaceAll(/\r\n?/g, '\n');
  return { text, unseen: [asTags((info as { Keywords?: string }).Keywords ?? ''), ...unseen].join('\n\n') };
}

export async function read(bytes: Buffer, { path }: Origin): Promise<Document> {
  try {
    const pdf = await getDocumentProxy(new Uint8Array(bytes), { verbosity: 0, isEvalSupported: false });
    const { text, unseen } = await contentOf(pdf).finally(() => pdf.destroy());
    const problem = text.trim() === '' ? NO_TEXT : null;
    // The owner cannot take a mark out of a PDF, such as a book on JavaScript, so it only withholds the file.
    const marks = marksIn(text, unseen);
    const nearMiss = marks.nearMiss || (marks.private ? 'private' : '');
    return { ...plainDocument(path, 'pdf', text), nearMiss, problem };
  } catch (cause) {
    throw new Unreadable(`Its text cannot be searched: ${(cause as Error).message}`, { cause });
  }
}
