import { KB } from '../../contract/limits.ts';
import { scanInline } from '../../markdown/inline.ts';
import { anyText } from './decode.ts';
import { type Format, plainDocument } from './format.ts';
import { htmlText } from './html-text.ts';
import { hasPrivateMark } from './private-marks.ts';

const CHARSET = /<meta[^<>]*charset=["']?(?!utf)([\w-]+)/i;

export const html: Format = {
  name: 'html',
  label: 'web pages',
  extensions: ['html', 'htm'],
  isFurther: true,
  isAttachment: true,
  isHeavy: true,

  async read(bytes, { path }) {
    const declared = CHARSET.exec(bytes.toString('latin1', 0, KB))?.[1];
    const { text, headings, title, unseen, addresses } = await htmlText(await anyText(bytes, declared));
    const document = plainDocument(path, 'html', text);
    const marks = [text, title, unseen.replaceAll(/^keywords::/gim, 'tags::')];
    const isPrivate = marks.some(hasPrivateMark);
    return {
      ...document,
      title: title || document.title,
      headings,
      private: isPrivate,
      hiddenLinks: isPrivate ? addresses.flatMap((address) => scanInline(`![](<${address}>)`).links) : [],
    };
  },
};
