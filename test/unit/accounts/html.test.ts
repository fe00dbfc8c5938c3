import { expect, test } from 'vitest';
import { htmlAsText } from '../../../server/accounts/html.ts';

const table = (...rows: string[][]) =>
  `<table>${rows.map((cells) => `<tr>\n<!-- row --><td>${cells.join('</td> <td>')}</td></tr>`).join('')}</table>`;

test.for([
  [
    'a reply above a quoted document',
    'Yes.<blockquote><html><body>May I?</body></html></blockquote>',
    'Yes.\n\n> May I?',
  ],
  [
    'a head',
    '<html><head><title>T</title><style>p{}</style><script>x</script></head><body>Hi</body></html>',
    'Hi',
  ],
  [
    'hidden text',
    '<p style="display:none">Failed</p><b style="color:red; display: none">Late</b>Paid',
    'Paid',
  ],
  ['raised digits', '$19<sup>99</sup>', '$19^99'],
  ['struck-out text', '<del>100</del><ins>80</ins> <s>Tuesday</s>', '~~100~~80 ~~Tuesday~~'],
  ['a list of terms', '<dl><dt>Seats</dt><dd>2</dd><dd>50</dd></dl>', 'Seats\n2\n50'],
  ['words in a picture', '<img alt="Gate B12" src="a.png"><img alt="" src="b.png">', '[image: Gate B12]'],
  [
    'a pasted picture',
    `<p>See</p><img src="data:image/png;base64,${'A'.repeat(600_000)}"><p>Sign</p>`,
    'See\n\nSign',
  ],
  [
    'empty cells',
    table(['Name', 'Owes', 'Paid'], ['Ann', '&nbsp;', '<p>50</p>'], ['Bo', '50', '']),
    'Name | Owes | Paid\n\nAnn |  | 50\n\nBo | 50 |',
  ],
  ['line breaks between cells', '<table><tr><br><td>a</td><br><td>b</td></tr></table>', 'a | b'],
  ['a cell of two lines', table(['Refund<br>ref 1', '', '120']), 'Refund ref 1 |  | 120'],
  ['a table for layout', table(['', table(['a', '1'], ['b', '2']), 'Aside']), 'a | 1\nb | 2\nAside'],
  ['image data in prose', 'Use data:image/png;base64,AA there', 'Use data:image/png;base64,AA there'],
  ['Office’s settings', '<head><xml><o:PixelsPerInch>96</o:PixelsPerInch></xml></head>Hi', 'Hi'],
])('%s', ([, html, text]) => {
  expect(htmlAsText(html)).toBe(text);
});
