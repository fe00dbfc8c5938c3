import { ChevronDown, ChevronRight, EyeOff } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { SeenFile } from '../../../server/contract/calls/activity.ts';
import { type Depth, DEPTHS } from '../../../server/contract/depths.ts';
import type { Source } from '../../../server/contract/calls/sources.ts';
import { count, dateTime } from '../../format.ts';
import { act, useCall } from '../../owner/calls.ts';
import { Badge } from '../../ui/badge.tsx';
import { Button } from '../../ui/button.tsx';
import { ConfirmButton } from '../../ui/dialog.tsx';
import { ShowMore } from '../../ui/show-more.tsx';
import { covers } from '../folders/rules.ts';
import { emptyFolder, type SeenFolder, totalOf } from './seen-tree.ts';

export const DEPTH_WORDS: Record<Depth, string> = { full: 'In full', snippet: 'Snippet', name: 'Name only' };
export const DEEPEST_FIRST = DEPTHS.toReversed();

const lastName = (path: string): string => path.slice(path.lastIndexOf('/') + 1);

interface HideProps {
  source: Source | undefined;
  name: string;
  /** How the folder, or the page's file, may be spelled. */
  paths: string[];
  hide: (source: Source) => unknown;
}

function HideThis({ source, name, paths, hide }: HideProps): ReactNode {
  if (!source) return <span />;
  const isHidden = source.hiddenFolders.some((hidden) =>
    paths.some((path) => covers({ source: null, path: hidden }, { source: null, path })),
  );
  if (isHidden) return <Badge>Hidden</Badge>;
  return (
    <ConfirmButton
      look="quiet"
      icon={EyeOff}
      label="Hide this"
      aria-label={`Hide this: ${name}`}
      title={`Hide ${name}?`}
      confirm="Hide from all apps"
      action={() => hide(source)}
    >
      No app will get it again, but what an app already has cannot be taken back. To share it again, untick it
      under Never shared on Sources.
    </ConfirmButton>
  );
}

function PageRow({ source, page }: { source: Source | undefined; page: SeenFile }): ReactNode {
  const { slug, depth, times, firstAt, lastAt } = page;
  const first = times > 1 ? `, first ${dateTime(firstAt)}` : '';
  return (
    <li className="seen-row">
      <span />
      <div>
        <div>{lastName(slug)}</div>
        <div className="muted small">{`${dateTime(lastAt)} · ${count(times, 'time')}${first}`}</div>
      </div>
      <span className="seen-amount small">
        <span className="seen-key" data-depth={depth} />
        {DEPTH_WORDS[depth]}
      </span>
      <HideThis
        source={source}
        name={slug}
        paths={[slug, `${slug}.md`, `${slug}.mdx`]}
        hide={({ id }) => act('seen.hide', { source: id, slug })}
      />
    </li>
  );
}

/** The whole is the folder's pages, and the images and deleted pages that the app got. */
function Amount({ folder, size }: { folder: SeenFolder; size: number }): ReactNode {
  const seen = totalOf(folder);
  const all = Math.max(size + folder.uncounted, seen);
  const words = DEEPEST_FIRST.map((depth) => `${DEPTH_WORDS[depth]}: ${folder.counts[depth]}`).join(', ');
  return (
    <span className="seen-amount small">
      <span className="seen-bar" role="img" aria-label={words} title={words}>
        {DEEPEST_FIRST.filter((depth) => folder.counts[depth] > 0).map((depth) => (
          <span key={depth} data-depth={depth} style={{ width: `${(100 * folder.counts[depth]) / all}%` }} />
        ))}
      </span>
      <span className="muted">{`${seen.toLocaleString()} of ${all.toLocaleString()}`}</span>
    </span>
  );
}

interface FolderProps {
  /** Undefined for one that was removed. */
  source: Source | undefined;
  name: string;
  folder: SeenFolder;
  /** How many pages it has now. */
  size: number;
  /** A search opens the folders that it found something in, and leaves out the others. */
  isSearch: boolean;
}

function Contents({ source, folder, isSearch }: Omit<FolderProps, 'name' | 'size'>): ReactNode {
  const asked = { id: source?.id ?? '', parent: folder.path };
  const present = useCall('sources.folders', asked, { enabled: source !== undefined }).data ?? [];
  const sizes = new Map(present.map(({ path, pages }) => [path, pages]));
  const paths = [...new Set([...folder.folders.keys(), ...(isSearch ? [] : sizes.keys())])];
  return (
    <ShowMore items={[...paths.sort(Intl.Collator().compare), ...folder.pages]} step={100}>
      {(shown) => (
        <ul>
          {shown.map((item) =>
            typeof item === 'string' ? (
              <FolderRow
                key={`${item}/`}
                source={source}
                name={lastName(item)}
                folder={folder.folders.get(item) ?? emptyFolder(item)}
                size={sizes.get(item) ?? 0}
                isSearch={isSearch}
              />
            ) : (
              <PageRow key={item.slug} source={source} page={item} />
            ),
          )}
        </ul>
      )}
    </ShowMore>
  );
}

const MOST_OPENED_PAGES = 200;

export function FolderRow({ source, name, folder, size, isSearch }: FolderProps): ReactNode {
  const { path } = folder;
  const [chosen, choose] = useState<boolean>();
  const seen = totalOf(folder);
  const open = seen > 0 && (chosen ?? (path === '' || (isSearch && seen <= MOST_OPENED_PAGES)));
  return (
    <li>
      <div className="seen-row">
        {seen > 0 ? (
          <Button
            look="quiet"
            icon={open ? ChevronDown : ChevronRight}
            aria-label={`Pages seen in ${name}`}
            aria-expanded={open}
            onClick={() => choose(!open)}
          />
        ) : (
          <span />
        )}
        <strong>{name}</strong>
        <Amount folder={folder} size={size} />
        <HideThis
          source={path === '' ? undefined : source}
          name={path}
          paths={[path]}
          hide={({ id, hiddenFolders }) =>
            act('sources.update', { id, hiddenFolders: [...hiddenFolders, path] })
          }
        />
      </div>
      {open && <Contents source={source} folder={folder} isSearch={isSearch} />}
    </li>
  );
}
