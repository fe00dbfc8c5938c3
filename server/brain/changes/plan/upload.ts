import { AppError } from '../../../contract/errors.ts';
import type { Place } from '../../catalog/config.ts';
import { isEditable, mediaTypeOf } from '../../formats/table.ts';
import { assertFits } from './guard-text.ts';
import type { Job, Planned } from './job.ts';
import { freePlaceFor, stepFor } from './open-page.ts';
import { mayWrite, sourceFor } from '../rights.ts';

interface Upload {
  path: string;
  source?: string | undefined;
  base64: string;
}

/** Adds an image or a PDF. It never replaces one. */
export async function upload(job: Job, { path, source: named, base64 }: Upload): Promise<Planned<Place>> {
  const { actor } = job;
  if (!mediaTypeOf(path)) {
    throw new AppError(
      'invalid_params',
      'Only an image or a PDF can be uploaded.',
      `Use ${isEditable(path) ? 'put_page' : 'a name that ends in .png, .jpg or .pdf'}.`,
    );
  }
  if (mediaTypeOf(path) === 'image/svg+xml' && !actor.activeContent) {
    throw new AppError(
      'active_content',
      'An SVG image can hold scripts and load remote files.',
      'Upload a PNG instead.',
    );
  }
  const bytes = Buffer.from(base64, 'base64');
  assertFits(bytes.length);
  const source = sourceFor(actor, named, ({ id }) => mayWrite(actor, { source: id, path }));
  const place = await freePlaceFor(job, { source, path });
  const answer = { source: source.id, path: place.path };
  return { kind: 'create', steps: [stepFor(place, bytes.toString('base64'))], answer };
}
