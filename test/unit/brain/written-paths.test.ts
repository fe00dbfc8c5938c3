import { expect, test } from 'vitest';
import { FORMATS } from '../../../server/brain/formats/table.ts';
import { writtenPaths } from '../../../server/brain/formats/written-paths.ts';

test.each([
  '<img srcset="PATH">',
  '<img\n  data-src="PATH"\n/>',
  "<video poster='PATH'>",
  '<object type="image/png" data="PATH#page=2">',
  '<image xlink:href="PATH"/>',
  '<div style="background: url(PATH)">',
  '<div style="background: url(&quot;PATH&quot;)">',
  ".cover { background: url( 'PATH' ) }",
  "import scan from 'PATH';",
  '\\includegraphics[width=3cm]{PATH}',
  '```leaflet\nimage: PATH\n```',
  '```gallery\nother.png\nPATH\n```',
  '- cover:: PATH',
  'It went well [cover:: PATH]',
  'images: [other.png, PATH]',
  'images:\r  - PATH',
  'cover = "PATH"',
  '| scan | PATH |',
  'See `PATH`.',
  '[[file:PATH][the scan]]',
  '[[attachment:PATH]]',
  '[a](https://example.com)![b](PATH)',
  '[^1]: <img src="PATH">',
])('a path is found in %j, with or without spaces and brackets in it', (form) => {
  for (const path of ['img/scan.png', 'my img/Ann’s scan (1).png'])
    expect(writtenPaths(form.replace('PATH', path))).toContain(path);
});

test.each([
  ['<img srcset="small.png 1x, img/scan.png 2x">', 'img/scan.png'],
  ['<source srcset="small.png 480w,img/scan.png 800w">', 'img/scan.png'],
  ['<object data=img/scan.pdf>', 'img/scan.pdf'],
  ['{{pdf ../assets/scan.pdf}}', '../assets/scan.pdf'],
  ['{% asset_img scan.png The scan %}', 'scan.png'],
  ['<a href="R&amp;D/[2026] Ann\'s.pdf">', "R&D/[2026] Ann's.pdf"],
  ['banner: photo w=800, final.jpg', 'photo w=800, final.jpg'],
  ['<a href="scan.pdf.png">', 'scan.pdf.png'],
  ['[^1]: The result is in scan.png.', 'scan.png'],
  ['<img src=a=b,c.png>', 'a=b,c.png'],
  ['![[the "last" scan.png]]', 'the "last" scan.png'],
  ['file:///home/ann/{1F-2A}.png', 'file:///home/ann/{1F-2A}.png'],
  ['obsidian://open?vault=Notes&file=who.org%20(report.pdf', 'who.org%20(report.pdf'],
])('%s names %s', (text, path) => {
  expect(writtenPaths(text)).toContain(path);
});

test.each(['![[PATH|300]]', '![a](PATH)', '[1]: PATH', '<img src="PATH">', "<video poster='PATH'>"])(
  'a name that holds another ending, braces or quotation marks is found whole in %s',
  (form) => {
    for (const path of ['scan.png (1).png', 'who.org report.pdf', '{1F-2A}.png', 'the “last” scan.png'])
      expect(writtenPaths(form.replace('PATH', path))).toContain(path);
  },
);

test.each([
  ['![[Untitled 1.png]]', 'Untitled 1.png'],
  ['![image.png](../assets/my image.png)', '../assets/my image.png'],
  ['https://example.com/get?file=scan.png', 'https://example.com/get?file=scan.png'],
])('%s names nothing but %s', (text, path) => {
  expect(writtenPaths(text)).toEqual([path]);
});

test('a file of every format that is an attachment is found', () => {
  const formats = FORMATS.filter(({ isAttachment }) => isAttachment);
  const names = formats.flatMap(({ extensions }) => extensions.map((extension) => `a.${extension}`));
  expect(writtenPaths(names.join('\n'))).toEqual(names);
});
