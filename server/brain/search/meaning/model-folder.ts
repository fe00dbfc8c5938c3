import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { AppError } from '../../../contract/errors.ts';
import { TOKENIZER_FILE, WEIGHTS_FILES } from './model.ts';

export const FOLDER_REMEDY = `Choose a folder that holds a sentence embedding model's ${TOKENIZER_FILE} and model.onnx, or clear the folder to download one.`;

/** The paths of a model's two files. A folder that lacks one is refused. */
export function modelFilesIn(folder: string): { weights: string; tokenizer: string } {
  const weights = WEIGHTS_FILES.map((file) => join(folder, file)).find(existsSync);
  if (!weights) throw new AppError('model_missing', `There is no ONNX model in ${folder}.`, FOLDER_REMEDY);
  const tokenizer = join(folder, TOKENIZER_FILE);
  if (!existsSync(tokenizer))
    throw new AppError('model_missing', `There is no ${TOKENIZER_FILE} in ${folder}.`, FOLDER_REMEDY);
  return { weights, tokenizer };
}
