import { withoutHiddenRows } from '../../markdown/hidden-spans.ts';
import { anyText } from './decode.ts';
import { type Format, plainDocument } from './format.ts';
import { hasPrivateMark } from './private-marks.ts';

export const txt: Format = {
  name: 'txt',
  label: 'text files',
  extensions: ['txt'],
  isFurther: true,
  isAttachment: true,
  isHeavy: true,

  async read(bytes, { path }) {
    const text = await anyText(bytes);
    return { ...plainDocument(path, 'txt', withoutHiddenRows(text)), private: hasPrivateMark(text) };
  },
};
