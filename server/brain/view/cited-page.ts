import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { foldPath } from '../../access/fence.ts';
import type { CitedPage, EditorLink } from '../../contract/calls/pages.ts';
import { AppError } from '../../contract/errors.ts';
import { bodyStartOf } from '../../markdown/frontmatter-place.ts';
import { unlessMissing } from '../../platform/files.ts';
import type { StoredSource } from '../../state/sources.ts';
import type { Store } from '../../state/store.ts';
import { slugOf } from '../formats/slug.ts';
import { isEditable, isPage, mediaTypeOf } from '../formats/table.ts';
import { isOffLimits } from '../formats/off-limits.ts';
import type { Page } from '../queries/read.ts';
import { hiddenFromAnyone } from '../sources/hidden-folders.ts';
import type { LiveIndex } from '../sources/live-index.ts';
import { attachmentNotFound, bytesOf } from './attachment.ts';
import type { Citations } from './citations.ts';

/** What stands behind a citation link. All but `editorLink` is for the owner, who may see everything. */
export interface CitedPages {
  page(ref: string): Promise<CitedPage>;
  /** Each of the page's link targets that leads to a file, with that file's ref. */
  links(ref: string, targets: string[]): Promise<[target: string, ref: string][]>;
  /** As a `data:` URL. */
  image(ref: string): Promise<string>;
  /** For whoever holds the link, so only if the source allows it and the page is hidden from no app. */
  editorLink: (ref: string) => Promise<EditorLink | null>;
}

interface Deps {
  store: Store;
  citations: Citations;
  index: LiveIndex;
}

interface Found {
  source: StoredSource;
  path: string;
}

function gone(): never {
  throw new AppError(
    'page_not_found',
    'This link leads to no page here.',
    'The page may have been deleted, or the link may come from another Brainstem.',
  );
}

export function citedPages({ store, citations, index }: Deps): CitedPages {
  function find(ref: string): Found | undefined {
    const file = citations.fileOf(ref);
    const source = store.state.sources.find(({ id }) => id === file?.source);
    return file && source && !isOffLimits(file.path) ? { source, path: file.path } : undefined;
  }

  async function throughGate({ source, path }: Found, deny: string[]): Promise<Page | undefined> {
    const pages = await index
      .queries((ask) => ask([{ source: source.id, allow: [''], deny }]))
      .read(slugOf(path));
    return pages.find((each) => each.path === path);
  }

  return {
    async page(ref) {
      const { source, path } = find(ref) ?? gone();
      const [slug, file] = [slugOf(path), join(source.folder, path)];
      const head = { source: source.id, slug, title: slug, file, properties: {} };
      if (!existsSync(file)) {
        const { available } = await index.ask((worker) => worker.counts(source.id));
        if (available && existsSync(source.folder)) gone();
        throw new AppError(
          'source_unavailable',
          `This page is in ${source.folder}, which cannot be found or read.`,
          'Plug in its drive. If it has moved, choose Find the folder under Sources.',
        );
      }
      if (!isPage(path)) return { ...head, text: '', form: 'image' };
      const page = await throughGate({ source, path }, []);
      const titled = { ...head, title: page?.title ?? slug };
      if (!isEditable(path)) return { ...titled, text: page?.text ?? '', form: 'text' };
      const text = (await unlessMissing(readFile(file, 'utf8'))) ?? gone();
      const { readFrontmatter } = await import('../../markdown/frontmatter.ts');
      const { properties = {}, fault } = readFrontmatter(text) ?? {};
      return { ...titled, properties, text: fault ? text : text.slice(bodyStartOf(text)), form: 'markdown' };
    },

    async links(ref, targets) {
      const { source, path } = find(ref) ?? gone();
      const linked = await index.ask((worker) => worker.linkedFiles({ source: source.id, path }, targets));
      return linked.map(([target, to]) => [target, citations.refOf({ source: source.id, path: to })]);
    },

    async image(ref) {
      const { source, path } = find(ref) ?? gone();
      const mimeType = mediaTypeOf(path);
      if (!mimeType?.startsWith('image/')) throw attachmentNotFound();
      const bytes = await bytesOf({ file: join(source.folder, path) });
      return `data:${mimeType};base64,${bytes.toString('base64')}`;
    },

    async editorLink(ref) {
      const found = find(ref);
      if (!found?.source.opensInEditor || store.state.exposure.paused) return null;
      const deny = hiddenFromAnyone(store.state, found.source.id).map(foldPath);
      // A failure would tell a stranger that the ref is real.
      const page = await throughGate(found, deny).catch(() => undefined);
      if (!page || page.quarantined) return null;
      const { editorLinkTo } = await import('../sources/editor-link.ts');
      return editorLinkTo(found.source, page);
    },
  };
}
