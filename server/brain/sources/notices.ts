import type { Problem } from '../../contract/calls/sources.ts';
import type { Notice } from '../../contract/events.ts';
import type { FolderMove } from '../catalog/config.ts';
import { lookalikeReason } from './hidden-folders.ts';

/** One notice, however many files one scan could not read. */
export function problemsNotice([first, ...others]: [Problem, ...Problem[]]): Notice {
  if (first.path === '')
    return { kind: 'source', title: `The source "${first.source}" needs attention`, body: first.reason };
  const more = others.length > 0 ? ' The Sources screen lists the others.' : '';
  return {
    kind: 'source',
    title: others.length > 0 ? `${others.length + 1} files were left out` : 'A file was left out',
    body: `${first.path}: ${first.reason}${more}`,
  };
}

export function hiddenNotice({ from, to, certain }: FolderMove, added: string[]): Notice {
  const names = added.map((path) => `"${path}"`).join(', ');
  return certain
    ? {
        kind: 'source',
        title: 'A hidden folder has moved',
        body: `"${from.path}" is now "${to.path}", so ${names} is hidden too.`,
      }
    : { kind: 'source', title: `${names} was hidden, to be safe`, body: lookalikeReason(from.path) };
}
