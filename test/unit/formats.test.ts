import { describe, expect, test } from 'vitest';
import { readerOf } from '../../server/brain/formats/table.ts';
import { maskSecrets } from '../../server/markdown/secrets/mask.ts';
import { canvasOf, docxOf, paragraph, wordPart } from '../support/format-samples.ts';
import { pdfSaying } from '../support/pdf.ts';

const read = async (path: string, content: string | Buffer) =>
  (await readerOf(path)).read(Buffer.from(content), { path });
const textOf = async (path: string, content: string | Buffer) => (await read(path, content)).text;

describe('a table', () => {
  const table = '| item | eur |\n| --- | --- |\n| Café, Müller | 1,5 |';

  test.each([
    'item,eur\n"Café, Müller","1,5"\n',
    '\uFEFFitem;eur\r\nCafé, Müller;1,5\r\n;\r\n',
    'sep=;\nitem;eur\nCafé, Müller;1,5',
    'item, eur\r"Café,\rMüller", "1,5"\r',
    Buffer.from('\uFEFFitem\teur\r\nCafé, Müller\t1,5\r\n', 'utf16le'),
    Buffer.from('item;eur\nCafé, Müller;1,5\n', 'latin1'),
  ])('reads the same however it was saved: %j', async (content) => {
    expect(await textOf('a.CSV', content)).toBe(table);
  });

  test('keeps a title above its header, and a bar inside its cell', async () => {
    expect(await textOf('a.csv', 'Costs\na,b\n1|2,3\n')).toBe(
      'Costs\n\n| a | b |\n| --- | --- |\n| 1\\|2 | 3 |',
    );
  });

  test.each([
    [',amount\nrent,900\n', '|  | amount |\n| --- | --- |\n| rent | 900 |'],
    ['Betrag\r\n12,50\r\n1.007,20\r\n', '| Betrag |\n| --- |\n| 12,50 |\n| 1.007,20 |'],
    [',Logins,\na,b,c\n', 'Logins\n\n| a | b | c |\n| --- | --- | --- |'],
    ['x,y\n12,50\n', '| x | y |\n| --- | --- |\n| 12 | 50 |'],
    ['a,b\n1,2,3\n', '| a | b |  |\n| --- | --- | --- |\n| 1 | 2 | 3 |'],
  ])('keeps each value of %j below its header', async (content, text) => {
    expect(await textOf('a.csv', content)).toBe(text);
  });

  test.each([
    [',Budget 2024,\nItem,Cost,\n', '| Item | Cost |  |'],
    [',Passwords,\nSite,User,Pass (old)\n', '| Site | User | Pass (old) |'],
    [',Password\nBank,Pass1234!\n', '|  | Password |'],
    [',Password,\nMail,Xk42!pqrsT,\n', '|  | Password |  |'],
    [',Logins,\n,Password,\nMail,sunshine,old\n', '|  | Password |  |'],
    [',Password,\nMail,Xk42!pqrsT,Old password\n', '|  | Password |  |'],
    [',Logins\nSite,Password\n', '| Site | Password |'],
    [',Passwords,\nSite,User,Password\n', '| Site | User | Password |'],
    [',Password,\nMail,sunshine,old password\n', '|  | Password |  |'],
    [',Password,\nRouter,Xk42!pqrsT,Token\n', '|  | Password |  |'],
    [',Password,\nRouter,sunshine,wifi\n', '|  | Password |  |'],
    [',Password\nMail,Pass(42)word\n', '|  | Password |'],
    [',Password\nMail,secret\n', '|  | Password |'],
    [',Passwords,\nSite,User,Wifi password\n', '| Site | User | Wifi password |'],
    [',Cards\nCard,PIN(4 digits)\n', '| Card | PIN(4 digits) |'],
    [',pw,\nMail,sunshine,old\n', '|  | pw |  |'],
    [',amount\nrent,by token\n', '|  | amount |'],
    [',Costs,\n,Item,EUR\n', '|  | Item | EUR |'],
  ])('tells the header of %j from a title', async (content, header) => {
    expect(await textOf('a.csv', content)).toContain(`${header}\n| ---`);
  });

  test.each([
    ',Passwords,\nSite,Office 365 user,Password\nMail,ann,§',
    ',Password,\nSite,User,Password\nMail,ann,§',
    ',API keys\nSite,Password\nMail,§',
    ',Password list 2026\nSite,Password\nMail,§',
    ',Key accounts\nSite,Password\nMail,§',
    ',Password,\nMail,§,Old password\nBank,§,',
    ',Password,\nMail,§,PIN\nBank,§,',
    ',Passwords,\nRouter,Xk42!pqrsT,Token\nBank,§,',
    ',Passwords,\nRouter,§,wifi\nBank,§,',
    ',Password\nMail,mysql\nBank,§',
  ])('masks every password of %j', async (content) => {
    const text = await textOf('a.csv', content.replaceAll('§', 'sunshine'));
    const { splices } = maskSecrets(text);
    expect(splices.filter(({ start, end }) => text.slice(start, end) === 'sunshine')).toHaveLength(
      content.split('§').length - 1,
    );
  });
});

test('a web page gives its headings, lists and tables, and none of its code', async () => {
  const page = await read(
    'a.html',
    `<title>Trip &amp; more</title><style>p{}</style><script>let a</script><h1>Plan</h1><p>One
    <b>two</b><br>three <a href="https://a.example">here</a><ol><li>a<ul><li>b</ul><li><p>c</ol>
    <table><tr><th>x<th>y<tr><td><p>1</p><p>2</p><td>3</table><pre> d\n  e</pre>`,
  );
  expect(page).toMatchObject({
    title: 'Trip & more',
    headings: [{ start: 0, end: 6, level: 1, text: 'Plan' }],
  });
  expect(page.text).toBe(
    '# Plan\n\nOne two\nthree here (https://a.example)\n\n1. a\n  - b\n2. c\n\n| x | y |\n| --- | --- |\n| 1 2 | 3 |\n\n d\n  e',
  );
  expect(await textOf('a.html', 'a<br><img src=b><p>'.repeat(6000))).toContain('a');
  expect(await textOf('a.htm', `${'<div>'.repeat(4000)}deep`)).toBe('deep');
  expect(await textOf('a.html', Buffer.from('<meta charset="koi8-r">\xcd\xc9\xd2', 'latin1'))).toBe('мир');
});

test.each([
  ['10<sup>6</sup> on the 1<sup>st</sup><sup></sup> 2', '10^6 on the 1st 2'],
  ['<del>100 </del><ins>80</ins><s> </s>', '~~100~~ 80'],
  ['10<sup>&minus;<i>6</i></sup> <s>a &amp; <b>b</b></s>', '10^−6 ~~a & b~~'],
  [
    '<table><thead><tr><th rowspan=2>a<th>b<tbody><tr><td>c<td>d</table>',
    '| a | b |\n| --- | --- |\n| c | d |',
  ],
  ['<ol start=5><li>five<li>six</ol>', '5. five\n6. six'],
  [
    '<table><tr><th colspan=2>a<th>b<tr><td rowspan=2>c<td>d<td>e<tr><td>f<td>g<tr><td>h</table>',
    '| a |  | b |\n| --- | --- | --- |\n| c | d | e |\n|  | f | g |\n| h |',
  ],
])('%j keeps its meaning', async (html, text) => expect(await textOf('a.html', html)).toBe(text));

test.each([
  ['/T (PIN No.)', 'PIN No.'],
  ['/T (login_field) /TU (Password)', 'Password'],
  ['/T (pin) /TU (Wi-Fi setup)', 'pin'],
  ['/T (password) /TU (Choose a password, of 8 characters)', 'password'],
  ['/T (password_field) /TU (Password)', 'Password'],
  ['/T (login_field) /TU (Password for the router)', 'Password for the router'],
  ['/T (login.f2) /TU (PIN \\(4 digits\\))', 'PIN (4 digits)'],
  ['/T (Password) /TU (Enter your password, not your PIN)', 'Password'],
  ['/T (pw) /TU (As on the sticker)', 'pw'],
  ['/T (token) /TU (Used instead of a password in a script)', 'token'],
  ['/T (Spouse.Income)', 'Spouse.Income'],
])('the field %s of a PDF is called %s', async (names, label) => {
  const annotations = [`/Subtype /Widget /FT /Tx ${names} /V (4821)`];
  expect(await textOf('a.pdf', pdfSaying('Form', { annotations }))).toBe(`Form\n\n${label}: 4821`);
});

test('a PDF gives what was typed into its form and onto its page', async () => {
  const annotations = [
    '/Subtype /Widget /FT /Tx /T (f1) /TU (Name) /V (Ann Lee)',
    '/Subtype /Widget /FT /Tx /T (Empty)',
    '/Subtype /Widget /FT /Btn /T (Married) /V /Off',
    '/Subtype /Widget /FT /Ch /T (form[0].Country[0]) /Opt [[(2) (Spain)]] /V (2)',
    '/Subtype /Widget /FT /Tx /T (pin) /TU (Four digits) /V (4821)',
    '/Subtype /Widget /FT /Tx /T (f2) /Ff 8192 /V (hunter22x)',
    '/Subtype /Widget /FT /Tx /T (f3) /F 2 /V (unseen)',
    '/Subtype /FreeText /Contents (Paid in May)',
  ];
  expect(await textOf('a.pdf', pdfSaying('Form', { annotations }))).toBe(
    'Form\n\nPaid in May\n\nName: Ann Lee\n\nCountry: Spain\n\npin: 4821\n\nPassword: hunter22x',
  );
});

const run = (text: string, properties = '') => `<w:r><w:rPr>${properties}</w:rPr><w:t>${text}</w:t></w:r>`;

test('a Word document leaves out hidden text, and nothing else without a trace', async () => {
  const style = `<w:style w:type="character" w:styleId="Lösung"><w:basedOn w:val="12"/></w:style>
    <w:style w:type="character" w:styleId="12"><w:rPr><w:vanish/></w:rPr></w:style>`;
  const runs = [
    run('Due '),
    run('hidden', '<w:rStyle w:val="Strong"/><w:vanish/>'),
    run('hint', '<w:rStyle w:val="Lösung"/>'),
    run('on ', '<w:rStyle w:val="12"/><w:vanish w:val="false"/>'),
    `<w:fldSimple w:instr="DATE">${run('1 May: ')}</w:fldSimple>`,
    '<m:oMath xmlns:m="m"><m:r><m:t>x</m:t></m:r></m:oMath>',
  ];
  const docx = docxOf(`<w:p>${runs.join('')}</w:p>`, { 'word/styles.xml': wordPart('styles', style) });
  expect(await textOf('a.docx', docx)).toBe('Due on 1 May: (equation)');
});

describe('hidden text in a Word document', () => {
  const hidden = (content: string) => `<w:r><w:rPr><w:vanish/></w:rPr>${content}</w:r>`;
  const plain = (content: string) => `<w:p>${content}</w:p>`;
  const styled = (content: string) => `<w:p><w:pPr><w:pStyle w:val="Key"/></w:pPr>${content}</w:p>`;
  const box = (content: string) => `<w:pict><w:txbxContent>${content}</w:txbxContent></w:pict>`;
  const control = (content: string) =>
    `<w:sdt><w:sdtPr><w:rPr><w:vanish/></w:rPr></w:sdtPr><w:sdtContent>${content}</w:sdtContent></w:sdt>`;
  const field = (type: string) => `<w:fldChar w:fldCharType="${type}"/>`;
  const link = `<w:r>${field('begin')}<w:instrText>HYPERLINK "https://a.example"</w:instrText>${field('separate')}</w:r>`;
  const note = '<w:footnoteReference w:id="2"/>';
  const drawingml = 'http://schemas.openxmlformats.org/drawingml/2006';
  const picture = `<w:drawing xmlns:wp="${drawingml}/wordprocessingDrawing" xmlns:a="${drawingml}/main"
    xmlns:pic="${drawingml}/picture" xmlns:r="http://schemas.openxmlformats.org/officeDocument/2006/relationships">
    <wp:inline><wp:docPr descr="Salaries"/><a:graphic><a:graphicData><pic:pic><pic:blipFill><a:blip r:embed="r1"/>
    </pic:blipFill></pic:pic></a:graphicData></a:graphic></wp:inline></w:drawing>`;
  const parts = {
    'word/styles.xml': wordPart(
      'styles',
      '<w:style w:type="paragraph" w:styleId="Key"><w:basedOn w:val="Key"/><w:rPr><w:vanish/></w:rPr></w:style>',
    ),
    'word/footnotes.xml': wordPart('footnotes', `<w:footnote w:id="2">${paragraph('40k')}</w:footnote>`),
    'word/_rels/document.xml.rels': `<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">
      <Relationship Id="r1" Type="image" Target="a.png"/></Relationships>`,
  };

  test.each([
    ['a footnote', plain(hidden(note)) + styled(`<w:r>${note}</w:r>`)],
    ['a picture', plain(hidden(picture))],
    ['a text box', plain(hidden(box(paragraph('x') + paragraph('y'))))],
    [
      'what follows a text box',
      styled(`<w:r>${box(`<w:p w:rsidR="1"/>${paragraph('x')}`)}</w:r>${run('y')}`),
    ],
    ['an equation', styled('<m:oMath xmlns:m="m"></m:oMath>')],
  ])('includes %s', async (_, body) => {
    expect(await textOf('a.docx', docxOf(body + paragraph('Shown'), parts))).toBe('Shown');
  });

  test.each([
    ['a hidden content control', plain(run('a') + control(run('x', '<w:vanish/>')) + run('b')), 'ab'],
    ['a text box with one', plain(`<w:r><w:t>a</w:t>${box(control(paragraph('b')))}</w:r>`), 'a\n\nb'],
    ['a hidden paragraph in a text box', plain(`<w:r>${box(styled(run('x')))}</w:r>${run('a')}`), 'a'],
    ['a hidden paragraph mark', plain(`<w:pPr><w:rPr><w:vanish/></w:rPr></w:pPr>${run('a')}`), 'a'],
    [
      'a hidden style that it no longer has',
      plain(`<w:pPr><w:pPrChange><w:pPr><w:pStyle w:val="Key"/></w:pPr></w:pPrChange></w:pPr>${run('a')}`),
      'a',
    ],
    [
      'the hidden end of a link',
      plain(link + run('a') + hidden(field('end')) + run(' b')),
      'a (https://a.example) b',
    ],
  ])('does not include the text beside %s', async (_, body, text) => {
    expect(await textOf('a.docx', docxOf(body, parts))).toBe(text);
  });
});

test('a Word document numbers its clauses as Word does', async () => {
  const level = ([format, pattern], at) =>
    `<w:lvl w:ilvl="${at}"><w:start w:val="1"/><w:numFmt w:val="${format}"/><w:lvlText w:val="${pattern}"/></w:lvl>`;
  const levels = [
    ['upperRoman', 'Part %1'],
    ['decimal', '%1.%2'],
    ['lowerLetter', '(%3)'],
    ['bullet', 'o'],
  ];
  const numbering = `<w:abstractNum w:abstractNumId="7">${levels.map(level).join('')}</w:abstractNum>
    <w:num w:numId="1"><w:abstractNumId w:val="7"/></w:num>
    <w:num w:numId="2"><w:abstractNumId w:val="7"/>
      <w:lvlOverride w:ilvl="0"><w:startOverride w:val="14"/></w:lvlOverride></w:num>`;
  const place = (depth, list = 1) =>
    `<w:numPr><w:ilvl w:val="${depth}"/><w:numId w:val="${list}"/></w:numPr>`;
  const item = (...at) => `<w:p><w:pPr>${place(...at)}</w:pPr>${run('x')}</w:p>`;
  const style = `<w:style w:type="paragraph" w:styleId="Heading1"><w:pPr>${place(0)}</w:pPr></w:style>`;
  const heading = paragraph('x', 'Heading1');
  const body = [
    heading,
    item(1),
    paragraph('y'),
    item(1),
    item(2),
    item(2),
    item(3),
    heading,
    item(1),
    item(0, 2),
    item(0, 2),
  ];
  const docx = docxOf(body.join(''), {
    'word/numbering.xml': wordPart('numbering', numbering),
    'word/styles.xml': wordPart('styles', style),
  });
  expect(await textOf('a.docx', docx)).toBe(
    '# Part I x\n\n  I.1 x\n\ny\n\n  I.2 x\n    (a) x\n    (b) x\n      - x\n\n# Part II x\n\n  II.1 x\nPart XIV x\nPart XV x',
  );
});

test('a Word document numbers a list by its list style, and its footnotes apart from it', async () => {
  const numbering = `<w:abstractNum w:abstractNumId="1"><w:lvl w:ilvl="0">
      <w:start w:val="1"/><w:numFmt w:val="lowerLetter"/><w:lvlText w:val="%1)"/></w:lvl></w:abstractNum>
    <w:abstractNum w:abstractNumId="2"><w:numStyleLink w:val="Steps"/></w:abstractNum>
    <w:num w:numId="1"><w:abstractNumId w:val="1"/></w:num>
    <w:num w:numId="2"><w:abstractNumId w:val="2"/></w:num>`;
  const inList = (id: number) =>
    `<w:pPr><w:numPr><w:ilvl w:val="0"/><w:numId w:val="${id}"/></w:numPr></w:pPr>`;
  const docx = docxOf(`<w:p>${inList(2)}${run('x')}<w:r><w:footnoteReference w:id="2"/></w:r></w:p>`, {
    'word/numbering.xml': wordPart('numbering', numbering),
    'word/styles.xml': wordPart(
      'styles',
      `<w:style w:type="numbering" w:styleId="Steps">${inList(1)}</w:style>`,
    ),
    'word/footnotes.xml': wordPart('footnotes', `<w:footnote w:id="2">${paragraph('y')}</w:footnote>`),
  });
  expect(await textOf('a.docx', docx)).toBe('a) x[1]\n\n1. y ↑');
});

test('a Word document gives its headings and tables', async () => {
  const row = (...cells: string[]) =>
    `<w:tr>${cells.map((cell) => `<w:tc>${paragraph(cell)}</w:tc>`).join('')}</w:tr>`;
  const body = `${paragraph('Quote', 'Heading1')}${paragraph('For you')}<w:tbl>${row('a', 'b')}${row('1', '2')}</w:tbl>`;
  expect(await textOf('a.docx', docxOf(body))).toBe(
    '# Quote\n\nFor you\n\n| a | b |\n| --- | --- |\n| 1 | 2 |',
  );
});

test('an Org file keeps its text, and gives its title and headlines', async () => {
  const text = '#+TITLE: Garden\n* Beds\n:PROPERTIES:\n:VISIBILITY: folded\n:END:\n** Leeks\n';
  expect(await read('a.org', text)).toMatchObject({
    text,
    title: 'Garden',
    private: false,
    headings: [{ text: 'Beds' }, { level: 2, text: 'Leeks' }],
  });
});

test('a canvas gives its cards by group, and then its edges', async () => {
  const canvas = canvasOf(
    [
      { text: 'Ask [[Ann]] #soon' },
      { type: 'group', label: 'Later', height: 200 },
      { type: 'link', url: 'https://a.example' },
    ],
    [
      { fromNode: 'n0', toNode: 'n2', label: 'about', fromEnd: 'arrow' },
      { fromNode: 'n0', toNode: 'gone' },
    ],
  );
  expect(await read('a.canvas', canvas)).toMatchObject({
    text: '## Card 1\nAsk [[Ann]] #soon\n\n## Group 1\nLater\n\n### Card 2\nhttps://a.example\n\n## Edges\n- Card 1 "Ask [[Ann]] #soon" ↔ Card 2 "https://a.example": about\n',
    tags: ['soon'],
    headings: [{}, { text: 'Group 1: Later' }, {}, {}],
    links: [{ target: 'Ann', start: 16 }],
  });
  expect(await textOf('new.canvas', '')).toBe('');
});

test('relinking a canvas changes only the paths, however its JSON is written', async () => {
  const canvas =
    '\uFEFF{ "nodes":[{"file" :"caf\\u00e9\\/a.md","x":1.0},\r\n{"text":"\\u00e9 [[a|b]]"},{"label":"a"}]}';
  const moves = { '/café/a.md': '/café/"b".md', a: 'c' };
  expect(
    (await readerOf('a.canvas')).relink(canvas, ({ target }) => moves[target], { path: 'a.canvas' }),
  ).toBe(canvas.replace('/a.md', '/\\"b\\".md').replace('[[a', '[[c'));
});

test('a base follows the files and folders that it names, in any kind of YAML string', async () => {
  const { relink, refolder } = await readerOf('a.base');
  const base = `- "file.hasLink(\\"A\\")" # link("A")\n- 'x == link(''A'') && file.inFolder("A")'\n- file.folder != "A" && y == "A"\n`;
  expect(relink(base, () => 'B', { path: 'a.base' })).toBe(
    base.replace('"A\\', '"B\\').replace("'A'", "'B'"),
  );
  expect(refolder(base, () => "O'B")).toBe(base.replace('r("A', `r("O''B`).replace('!= "A', `!= "O'B`));
  expect(() => refolder(base, () => 'a: "b"')).toThrow('cannot be written');
});

test.each([
  ['a.txt', 'Keys\n\n        #private\n'],
  ['a.txt', '```\n#private\n```'],
  ['a.txt', '---\nvisibility: private\n---\n'],
  ['a.txt', Buffer.from('\uFEFFprivate:: true', 'utf16le')],
  ['a.csv', 'a;b\n1;"#private"'],
  ['a.org', '#+FILETAGS: :work:private:\n'],
  ['a.org', '* Pay :private:\n'],
  ['a.org', '* Pay\n:PROPERTIES:\n:private: true\n:END:\n'],
  ['a.html', '<p>&#35;<b>private</b>'],
  ['a.html', '<!-- #private -->'],
  ['a.html', '<meta name="keywords" content="work, private">'],
  ['a.html', '<meta name="visibility" content="private">'],
  ['a.docx', docxOf(paragraph('#private'))],
  ['a.docx', docxOf(paragraph('a'), { 'word/header1.xml': `<w:hdr>${paragraph('#private')}</w:hdr>` })],
  ['a.docx', docxOf(paragraph('a'), { 'docProps/core.xml': '<cp:keywords>work; private</cp:keywords>' })],
  [
    'a.docx',
    docxOf(paragraph('a'), {
      'word/footer2.xml': '<w:t>Ann</w:t><w:tab/><w:t>#private</w:t><w:br/><w:t>1</w:t>',
    }),
  ],
  ['a.docx', docxOf(paragraph('a'), { 'word/header1.xml': 'private::<w:tab/>true' })],
  ['a.html', '<meta name="keywords" content="diary #private">'],
  ['a.docx', docxOf(`<w:p>${run('#private', '<w:vanish/>')}</w:p>`)],
  ['a.canvas', canvasOf([{ text: '```' }, { text: '#private' }])],
  ['a.canvas', canvasOf([{ type: 'group', label: '#private' }])],
  ['a.canvas', canvasOf([], [{ label: '#private' }])],
  ['a.base', '# #private\nviews: []'],
  ['a.base', 'views: []\nprivate: true'],
  ['a.canvas', '{"metadata":{"frontmatter":{"tags":["private"]}}}'],
])('%s is private, case %#', async (path, content) => {
  expect((await read(path, content)).private).toBe(true);
});

test.each([
  ['a.pdf', pdfSaying('Notes\n#private'), '#private'],
  ['a.pdf', pdfSaying('Notes', { keywords: 'work, private' }), 'tags: work, private'],
  ['a.pdf', pdfSaying('Notes', { annotations: ['/Subtype /Text /Contents (#private)'] }), '#private'],
  ['a.pdf', pdfSaying('Notes', { annotations: ['/Subtype /Text /F 2 /Contents (#private)'] }), '#private'],
  ['a.pdf', pdfSaying('A private matter', { keywords: 'private equity' }), ''],
  ['a.html', '<meta name="keywords" content="funds, private equity">', ''],
  ['a.html', '<meta name="keywords" content="virtual private network">', ''],
  ['a.html', '<meta name="keywords" content="diary private">', 'keywords: diary/private'],
  ['a.html', '<meta name="keywords" content="public vs private, schools">', 'keywords: public/vs/private'],
  [
    'a.docx',
    docxOf(paragraph('a'), { 'docProps/core.xml': '<cp:keywords>public &amp; private; law</cp:keywords>' }),
    'keywords: public/&/private',
  ],
  ['a.canvas', '{"metadata":{"frontmatter":{"status":"private"}}}', 'status: private'],
  ['a.canvas', canvasOf([], [{ label: '#status/private' }]), '#status/private'],
  ['a.canvas', canvasOf([{ text: '#privat' }], [{ label: '#privé' }]), '#privat … #privé'],
  ['a.canvas', canvasOf([{ text: 'A private matter' }], [{ label: 'private equity' }]), ''],
  ['a.txt', 'Notes #status/private', '#status/private'],
  ['a.csv', 'a;b\n1;#status/private', '#status/private'],
  ['a.org', '* Pay\n#privat\n', '#privat'],
  ['a.html', '<meta name="keywords" content="status/private">', 'tags: status/private'],
  [
    'a.docx',
    docxOf(paragraph('a'), { 'word/header1.xml': paragraph('Status: Confidential') }),
    'Status: Confidential',
  ],
])('%s is in doubt only for what it says, case %#', async (path, content, nearMiss) => {
  expect(await read(path, content)).toMatchObject({ private: false, nearMiss });
});

test.each([
  ['Ann Lee\tprivate: true', 'private: true'],
  ['Ann Lee\tvisibility: private\tPage 1', 'visibility: private'],
  ['Ann Lee\tStatus: \t\tConfidential\tPage 1', 'Status: Confidential'],
  ['Author:\tStatus\t: Confidential', 'Status: Confidential'],
  ['Ann\ttags:\twork,\tprivate', 'tags: work, private'],
  ['tags:\twork\tprivat', 'tags: work, privat'],
  ['Visibility: public\tPage 1', ''],
])('each field of the Word header %j counts by itself', async (header, nearMiss) => {
  const runs = header.split('\t').map((text) => run(text));
  const docx = docxOf(paragraph('a'), { 'word/header1.xml': runs.join('<w:r><w:tab/></w:r>') });
  expect(await read('a.docx', docx)).toMatchObject({ private: false, nearMiss });
});

test.each([
  ['a.txt', 'A private matter, and #private-equity'],
  ['a.base', 'filters:\n  not:\n    - file.hasTag("#private")\n    - private == true'],
  ['a.csv', 'name,private\nrepo,true'],
  ['a.html', '<style>#private{}</style><a href="#private">Private</a>'],
])('%s is not private for the word alone', async (path, content) => {
  expect((await read(path, content)).private).toBe(false);
});

test.each([
  ['a.docx', 'Not a zip', 'damaged'],
  ['a.docx', docxOf(paragraph('a'.repeat(9 << 20))), '8 MB'],
  ['a.html', '<div>'.repeat(5001), '5,000 deep'],
  ['a.txt', Buffer.of(1, 0, 2, 0), 'encoding'],
  ['a.csv', 'a,b\n"1,2\n3,4\n', 'line 3'],
  ['a.canvas', '{"nodes":[', 'JSON'],
  ['a.canvas', canvasOf(Array.from({ length: 10_001 }, () => ({}))), '10,000 cards'],
])('%s that cannot be read names the cause, case %#', async (path, content, cause) => {
  await expect(read(path, content)).rejects.toThrow(cause);
});
