import './note.css';
import { DomUtils, parseDocument } from 'htmlparser2';
import { createElement, Fragment, type ReactNode, useEffect, useMemo, useRef } from 'react';
import { useCall } from '../../owner/calls.ts';
import { noteHtml, propertiesHtml } from './note-html.ts';
import { LinkedRefs, localTarget, NoteImage, NoteLink } from './note-links.tsx';

type Node = ReturnType<typeof parseDocument>['children'][number];
type Element = Extract<Node, { attribs: unknown }>;

/** These are drawn with no attribute. Of any other element only the content is, unless `elementOf` knows it. */
const PLAIN = new Set(
  (
    'p pre div span li dl dt dd code kbd samp var em i strong s del ins u mark sub sup small q cite abbr ' +
    'table caption thead tbody tfoot tr summary figure figcaption'
  ).split(' '),
);
const NOT_TEXT = new Set(['script', 'style', 'template', 'title']);
const TABLE_PARTS = new Set(['table', 'thead', 'tbody', 'tfoot', 'tr']);
const MOST_DEPTH = 100;
const MOST_TARGETS = 2000;

const spanOf = (text = ''): number | undefined => (/^\d\d?$/.test(text) ? Number(text) : undefined);

function elementOf({ name, attribs }: Element, children: ReactNode[]): ReactNode {
  const make = (tag: string, props: object | null = null): ReactNode =>
    createElement(tag, props, ...children);
  const content = createElement(Fragment, null, ...children);
  switch (name) {
    case 'a':
      return <NoteLink address={attribs.href}>{content}</NoteLink>;
    case 'img':
      return <NoteImage address={attribs.src ?? ''} alt={attribs.alt ?? ''} />;
    case 'input':
      return (
        attribs.type === 'checkbox' && (
          <input type="checkbox" aria-label="Done" checked={'checked' in attribs} disabled />
        )
      );
    case 'br':
    case 'hr':
      return createElement(name);
    case 'b':
      return make('b', { className: 'data-title' in attribs ? 'callout-name' : undefined });
    case 'blockquote':
      return make(name, { dir: 'auto', 'data-callout': attribs['data-callout'] });
    case 'details':
      return make(name, { open: 'open' in attribs });
    case 'ul':
      return make(name, { dir: 'auto' });
    case 'ol':
      return make(name, { dir: 'auto', start: Number.parseInt(attribs.start ?? '') || undefined });
    case 'td':
    case 'th':
      return make(name, {
        colSpan: spanOf(attribs.colspan),
        rowSpan: spanOf(attribs.rowspan),
        'data-align': /^text-align:(\w+)$/.exec(attribs.style ?? '')?.[1],
      });
    default:
      // The screen has the one heading of the first level.
      if (/^h[1-6]$/.test(name)) return name === 'h1' ? make('h2', { className: 'first-level' }) : make(name);
      return PLAIN.has(name) ? make(name) : content;
  }
}

/** No markup of the note's reaches the browser: each element is made anew, from a short list. */
function drawn(nodes: Node[], depth = 0): ReactNode[] {
  return nodes.map((node) => {
    if (DomUtils.isText(node)) return node.data;
    if (!DomUtils.isTag(node) || NOT_TEXT.has(node.name)) return null;
    if (depth === MOST_DEPTH) return '…';
    const children = TABLE_PARTS.has(node.name) ? node.children.filter(DomUtils.isTag) : node.children;
    return elementOf(node, drawn(children, depth + 1));
  });
}

function parsed(properties: Props['properties'], text: string): { content: ReactNode; targets: string[] } {
  // Apart, so that an element which a property leaves open cannot take in the body.
  const children = [propertiesHtml(properties), noteHtml(text)].flatMap(
    (html) => parseDocument(html).children,
  );
  const addresses = DomUtils.findAll(({ name }) => name === 'a' || name === 'img', children).map(
    ({ attribs }) => attribs.href ?? attribs.src ?? '',
  );
  const targets = new Set(addresses.flatMap((address) => localTarget(address)?.target ?? []));
  return {
    content: createElement(Fragment, null, ...drawn(children)),
    targets: [...targets].slice(0, MOST_TARGETS),
  };
}

const percentDecoded = (text: string): string => [...new URLSearchParams(text)].join();
const lettersOf = (text: string): string => text.toLowerCase().replaceAll(/[^\p{L}\p{N}]/gu, '');

interface Props {
  reference: string;
  properties: Record<string, unknown>;
  text: string;
  /** The heading to start at. */
  anchor: string | undefined;
}

/** A Markdown note as an editor would show it. Its text is untrusted. */
export function Note({ reference, properties, text, anchor }: Props): ReactNode {
  const { content, targets } = useMemo(() => parsed(properties, text), [properties, text]);
  const refs = useCall('cited.links', { ref: reference, targets }, { gcTime: 0 }).data;
  const linked = useMemo(() => new Map(refs), [refs]);
  const note = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const wanted = anchor && lettersOf(percentDecoded(anchor.split('#').at(-1) ?? ''));
    const headings = [...(note.current?.querySelectorAll('h2, h3, h4, h5, h6') ?? [])];
    headings.find(({ textContent }) => lettersOf(textContent) === wanted)?.scrollIntoView();
  }, [anchor]);
  return (
    <div ref={note} className="note">
      <LinkedRefs value={linked}>{content}</LinkedRefs>
    </div>
  );
}
