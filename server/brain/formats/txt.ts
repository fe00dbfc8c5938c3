import { withoutHiddenRows } from '../../markdown/hidden-spans.ts';
import { anyText } from './decode.ts';
import { type Document, type Origin, plainDocument } from './format.ts';
import { marksIn } from './private-marks.ts';

export async function read(bytes: Buffer, { path }: Origin): Promise<Document> {
  const text = await anyText(bytes);
  return { ...plainDocument(path, 'txt', withoutHiddenRows(text)), ...marksIn(text) };
}
