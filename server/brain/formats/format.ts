import type { Dialect } from '../../markdown/parse-page.ts';
import type { Link, ParsedPage } from '../../markdown/parsed-page.ts';
import { nameOf } from '../paths.ts';

/** What a file of any format is read as. */
export interface Document extends ParsedPage {
  /** Whether `text` is all of the file, as it is. The index then keeps no copy of it. */
  isVerbatim: boolean;
  /** Of links that are nowhere in `text`, such as those in private rows. They keep their attachments hidden. */
  hiddenTargets: string[];
  /** What nearly marks it as private, or ''. Without this, `text` is searched for that. */
  nearMiss?: string;
  /** Whether the reader has masked each part of `text`, since the words that it puts between them hold no secret. */
  isMasked?: boolean;
}

/**
 * The type of a link whose place in the text holds only `UNNAMED`, such as a canvas's file card. The name is
 * filled in for a reader who may see that file, and must reach no other.
 */
export const CARD = 'card';
export const UNNAMED = '(file)';

export interface Origin extends Dialect {
  /** From the source's folder, with forward slashes. */
  path: string;
}

/** Gives a link's new target, or undefined to leave it. */
export type Retarget = (link: Link) => string | undefined;

export interface Format {
  /** In lower case, as `sources formats` takes it. */
  name: string;
  /** What a person calls such files, in the middle of a sentence. */
  label: string;
  /** In lower case, without the dot. */
  extensions: string[];
  /** By extension, and only where clients may get and upload a file's own bytes. */
  mediaTypes?: Record<string, string>;
  /** Such a file is shared only by a source that lists its format. */
  isFurther?: boolean;
  /** Such a file is hidden when a hidden page links to it. */
  isAttachment?: boolean;
  /** Such files are indexed first, shared or not, because a hidden one hides the attachments that it links to. */
  holdsLinks?: boolean;
  /** Even a small one is parsed in another thread. */
  isHeavy?: boolean;
  /** Its text is no Markdown, so a snippet keeps every mark. */
  isPlainText?: boolean;
  /** Whether clients may write its text. */
  isEditable?: boolean;
  /** Whether such a file may name folders, and so must follow when one is moved. */
  namesFolders?: boolean;
  /** Its file, which is loaded only where one is read. Without this a file has only a name, and is no page. */
  load?: () => Promise<Reader>;
}

/** What a format's file exports. */
export interface Reader {
  /** Throws `Unreadable`. */
  read(bytes: Buffer, origin: Origin): Document | Promise<Document>;
  /** What a file that cannot be read seems to link to. It may be private, so those attachments are hidden. */
  guessTargets?(bytes: Buffer, origin: Origin): string[];
  /** The file's text with new targets in its links, and every other character as it was. Markdown has `relinked`. */
  relink?: (text: string, retarget: Retarget, origin: Origin) => string;
  /** The same for the folders that it names. `moved` gives a folder's new path, or undefined to leave it. */
  refolder?: (text: string, moved: (folder: string) => string | undefined) => string;
}

/** Its message tells the owner what is wrong with a file, and what to do. */
export class Unreadable extends Error {}

/** A document that has a text and nothing else. A format spreads it, and adds what it knows. */
export function plainDocument(path: string, type: string, text: string): Document {
  return {
    text,
    type,
    title: nameOf(path).replace(/\.\w+$/, ''),
    isVerbatim: false,
    bodyStart: 0,
    private: false,
    quarantine: null,
    problem: null,
    date: null,
    properties: {},
    typedProperties: {},
    aliases: [],
    tags: [],
    headings: [],
    links: [],
    hiddenTargets: [],
    facts: [],
    timeline: [],
    tasks: [],
    blockNames: [],
    blockRefs: [],
    secrets: [],
  };
}
