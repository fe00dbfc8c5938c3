import type { Format } from './format.ts';

export const image: Format = {
  name: 'image',
  label: 'Images',
  mediaTypes: {
    avif: 'image/avif',
    bmp: 'image/bmp',
    gif: 'image/gif',
    jpeg: 'image/jpeg',
    jpg: 'image/jpeg',
    png: 'image/png',
    svg: 'image/svg+xml',
    webp: 'image/webp',
  },
  isAttachment: true,
};
