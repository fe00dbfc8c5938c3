import type { Format } from './format.ts';

const mediaTypes = {
  avif: 'image/avif',
  bmp: 'image/bmp',
  gif: 'image/gif',
  jpeg: 'image/jpeg',
  jpg: 'image/jpeg',
  png: 'image/png',
  svg: 'image/svg+xml',
  webp: 'image/webp',
};

export const image: Format = {
  name: 'image',
  label: 'images',
  extensions: Object.keys(mediaTypes),
  mediaTypes,
  isAttachment: true,
};
