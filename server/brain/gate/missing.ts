import { AppError } from '../../contract/errors.ts';

export function sourceUnavailable(ids: string[]): AppError {
  return new AppError(
    'source_unavailable',
    `The folder of the source ${ids.map((id) => `"${id}"`).join(' and of ')} cannot be found.`,
    'Its drive may be unplugged, or the folder was moved. Ask the owner to see to it, then try again.',
  );
}
