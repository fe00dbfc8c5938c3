import type { FormatCount } from '../../contract/calls/sources.ts';
import { AppError } from '../../contract/errors.ts';
import type { Notice } from '../../contract/events.ts';
import type { Context } from '../../state/context.ts';
import { FORMATS, formatOf } from '../formats/table.ts';
import { statOf } from '../sync/disk.ts';
import { walk } from '../sync/walk.ts';

const FURTHER = FORMATS.filter(({ isFurther }) => isFurther);
const NAMES = FURTHER.map(({ name }) => name);

/** `all` is saved as today's names, so that a format which a later version learns is not shared unasked. */
export function formatNames(typed: string[]): string[] {
  const wanted = typed.map((name) => name.trim().toLowerCase().replace(/^\./, ''));
  const unknown = wanted.find((name) => name !== 'all' && !NAMES.includes(name));
  if (unknown !== undefined) {
    throw new AppError(
      'invalid_params',
      `There is no further format "${unknown}".`,
      `Choose from ${NAMES.join(', ')}, or say all or none. Markdown, PDFs and images are always shared.`,
    );
  }
  return NAMES.filter((name) => wanted.includes(name) || wanted.includes('all'));
}

/** From the disk, so that the counts are right before the folder has been indexed. */
export async function countFormats(folder: string, signal?: AbortSignal): Promise<FormatCount[]> {
  const counts = new Map(FURTHER.map((format) => [format, 0]));
  await walk(folder, '', {
    ...(signal && { signal }),
    file(path) {
      const format = formatOf(path);
      if (format?.isFurther) counts.set(format, (counts.get(format) ?? 0) + 1);
    },
  });
  return Array.from(counts, ([{ name, label }, files]) => ({ name, label, files }));
}

function formatsNotice(id: string, found: FormatCount[]): Notice {
  const listed = found.map(({ name, files }) => `${files} .${name}`).join(', ');
  return {
    kind: 'source',
    title: `The source "${id}" has further formats to share`,
    body: `No app sees these files: ${listed}. Tick them on the Sources screen, or run: brainstem sources formats ${id}`,
  };
}

/** Tells the owner, once, of the further formats in each source that was added before there were any. */
export async function offerFormats({ store, emit }: Context, signal: AbortSignal): Promise<void> {
  for (const { id, folder, formatsOffered } of store.state.sources) {
    if (formatsOffered || !statOf(folder, '')) continue;
    const found = (await countFormats(folder, signal)).filter(({ files }) => files > 0);
    await store.update(({ sources }) => {
      for (const source of sources) source.formatsOffered ||= source.id === id;
    });
    if (found.length > 0) emit({ type: 'notice', notice: formatsNotice(id, found) });
  }
}
