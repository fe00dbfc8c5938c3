import type { Problem, WithheldFile } from '../../contract/calls/sources.ts';
import type { Notice } from '../../contract/events.ts';
import type { FolderMove } from '../catalog/config.ts';

/** One notice, however many files one scan had trouble with. */
export function problemsNotice([first, ...others]: [Problem, ...Problem[]]): Notice {
  if (first.path === '')
    return {
      kind: 'source',
      cause: 'folder_problem',
      title: `The source "${first.source}" needs attention`,
      body: first.reason,
    };
  const more = others.length > 0 ? ' The Sources screen lists the others.' : '';
  return {
    kind: 'source',
    cause: 'file_problem',
    title: others.length > 0 ? `${others.length + 1} files need attention` : 'A file needs attention',
    body: `${first.path}: ${first.reason}${more}`,
  };
}

export function withheldNotice([first, ...others]: [WithheldFile, ...WithheldFile[]]): Notice {
  return {
    kind: 'source',
    cause: 'withheld',
    title: others.length > 0 ? 'Some files are withheld' : 'A file is withheld',
    body: `${first.path}: ${first.reason} See Sources, where you can release what apps may read.`,
  };
}

export function hiddenNotice({ from, to }: FolderMove, added: string[]): Notice {
  const names = added.map((path) => `"${path}"`).join(', ');
  return {
    kind: 'source',
    title: 'A hidden folder has moved',
    body: `"${from.path}" is now "${to.path}", so ${names} is hidden too.`,
  };
}
