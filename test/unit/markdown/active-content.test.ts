import fc from 'fast-check';
import MarkdownIt from 'markdown-it';
import { expect, test } from 'vitest';
import {
  assertNoActiveContentAdded,
  assertNoActiveContentWoken,
} from '../../../server/markdown/active-content.ts';
import { factsTable, jumble, refusalOf, row, SEEDED } from '../../support/markdown-samples.ts';

const URL = 'https://a.example/i.png';
const fence = (language: string, code: string) => `\`\`\`${language}\n${code}\n\`\`\``;
const refusal = (before: string, after: string) => refusalOf(() => assertNoActiveContentAdded(before, after));

test.each([
  [`![a](${URL})`, 'a remote image'],
  [`![a [b] \`c\`](<${URL}> "t")`, 'a remote image'],
  ['![](//a.example/i)', 'a remote image'],
  ['![](HTTPS&#58;//a.example/i)', 'a remote image'],
  [`![a][r]\n\n[R]:\n  ${URL}`, 'a remote image'],
  [`> [r]: ${URL}\n\n![r]`, 'a remote image'],
  [`![[${URL}]]`, 'a remote image'],
  [`# T\n\t![](${URL})`, 'a remote image'],
  [`<div>\n![](${URL})\n</div>`, 'a remote image'],
  [`| a | b | c |\n|-|-|-|\n| \` | ![](${URL}) | \` |`, 'a remote image'],
  [`<IMG\nSRC=${URL}>`, 'a remote image'],
  [`a <img alt="\`" src='${URL}' title="\`">`, 'a remote image'],
  ['<img src="h&#116;tps://a.example">', 'a remote image'],
  ['<img src="/\\a.example/i">', 'a remote image'],
  [`<img srcset="a.png 1x, ${URL} 2x">`, 'a remote image'],
  [`<table>\n${fence('', `<img src="${URL}">`)}`, 'a remote image'],
  [fence('ad-note', `![](${URL})`), 'a remote image'],
  [fence('mermaid', `flowchart\nA@{ img: "${URL}" }`), 'a remote image'],
  [`---\nbanner: ${URL}\n---\n`, 'a remote image'],
  [`---\nnote: "![](${URL})"\n---\n`, 'a remote image'],
  [`---\nnote: "\\x21[](${URL})"\n---\n`, 'a remote image'],
  [`<!-- <a title=" --> <img src=${URL}> ">`, 'inside an attribute'],
  [`<video poster="${URL}">`, 'remote media'],
  [`<svg><image href="${URL}"/></svg>`, 'remote media'],
  [`<link rel=stylesheet href=${URL}>`, 'remote media'],
  ['<iframe src="a.html"></iframe>', 'a frame'],
  [`<p style="background:u\\72l(${URL})">`, 'a remote style'],
  ['<style>@import "a";</style>', 'a style sheet'],
  ['<script>run()</script>', 'a script'],
  ['<b onmouseover=run()>', 'a script'],
  ['[a](javascript:run())', 'a script link'],
  ['[a](jav&#97;scr&#105;pt:run())', 'a script link'],
  ['[a](data\\:text/html,b)', 'a script link'],
  ['See [a].\n\n[a]: javascript:run()', 'a script link'],
  ['<a href=" java\nscript:run()">', 'a script link'],
  [fence('dataviewjs', 'run()'), 'a dataviewjs block'],
  ['> ~~~\n> $= run()', 'an inline Dataview script'],
  ['> `\n> $= run()`', 'an inline Dataview script'],
  ['> - ~~~ DataviewJS\n>   run()', 'a dataviewjs block'],
  [`    \`\`\`\n\n${fence('dataviewjs', 'run()')}`, 'a dataviewjs block'],
  [`${'> '.repeat(120)}\`\`\`dataviewjs`, 'too deeply'],
  [`\`\`\`\`ad-note\n${fence('dataviewjs', 'run()')}\n\`\`\`\``, 'a dataviewjs block'],
  ['`$= run()`', 'an inline Dataview script'],
  [fence('', '$= run()'), 'an inline Dataview script'],
  [fence('dataview', 'LIST "!" + "[](https://a.example/" + file.name + ")"'), 'a Dataview query'],
  [fence('tasks', 'filter by function run()'), 'a Tasks query'],
  ['<%* run() %>', 'a Templater tag'],
  [fence('', '<% run() %>'), 'a Templater tag'],
  [`{{video ${URL}}}`, 'a Logseq embed'],
  [`- [:img {:src "${URL}"}]`, 'Hiccup'],
  ['#+BEGIN_QUERY\n{:view (fn [r] r)}\n#+END_QUERY', 'a Logseq query'],
  ['a<b onclick=run() and c>d', 'a script'],
  [`a <img src=${URL}\nalt=b\n    >`, 'a remote image'],
  [`> a <img src=${URL}\n>     > b`, 'a remote image'],
  [`a <img src="${URL}" alt="\n    - b">`, 'a remote image'],
  [`a <img src=${URL} alt=\`>\``, 'a remote image'],
  [`<div>a <img src=${URL} \n\nb`, 'a remote image'],
  [`- <div>\n\n  a <img src=${URL} \n\n  </div>`, 'a remote image'],
  [fence('mermaid', `A["a <img src=${URL} "]`), 'a remote image'],
  [`---\nnote: "\\x3cdiv>a <img src=${URL} "\n---\n`, 'a remote image'],
  [`---\nnote: "![a [b] c](${URL})"\n---\n`, 'a remote image'],
  ['---\nfirst: "~~~"\nnote: "[a](javascript:run())"\n---\n', 'a script link'],
  ['<img src="https&colon;//a.example">', 'a remote image'],
  [`<img alt='a' src="${URL}`, 'a remote image'],
  [`<img alt src='${URL}`, 'a remote image'],
  [`<div>\n![a][ref]\n\n[ref]:${URL}`, 'a remote image'],
  [`<table>\n${fence('', '<b onclick=run()>')}`, 'a script'],
  ['---\ncover: http://a.example/i\n---\n', 'a remote image'],
  [fence('mermaid a', 'fill: url(//a.example)'), 'a remote image'],
  [fence('mermaid', 'A@{ "img" : a }'), 'a remote image'],
  [fence(' ad-note', `![](${URL})`), 'a remote image'],
  [`<a ping="${URL}">`, 'remote media'],
  [fence('mermaid', 'fill: url (//a.example)'), 'a remote image'],
  [`<rect fill="url(${URL})">`, 'a remote style'],
  [`<rect fill="url (${URL})">`, 'a remote style'],
  ['<b srcdoc=a>', 'a script'],
  ['<meta http-equiv=refresh>', 'a script'],
  [`<frame> <img src=${URL}>`, 'a frame'],
  ['<a href="java&#115;cript:run()">', 'a script link'],
  ['<a href="javascript&colon;run()">', 'a script link'],
  ['~~~\n $= run()\n~~~', 'an inline Dataview script'],
  ['`= embed(link(a))`', 'a Dataview query'],
  [fence('dataview a', 'LIST embed (a)'), 'a Dataview query'],
  [fence('dataview', 'LIST "a\\" + b'), 'a Dataview query'],
  [fence('tasks a', 'sort by  function run()'), 'a Tasks query'],
  [[6, 5, 4, 3].map((length) => `${'`'.repeat(length)}ad-note\n`).join(''), 'too deeply'],
  ['\uFEFF~~~dataviewjs\nrun()', 'a dataviewjs block'],
  ['---\na: |\n ~~~\n---\n~~~dataviewjs\nrun()', 'a dataviewjs block'],
  [`<div>\n<img src = "${URL} a`, 'a remote image'],
  ['a<b\nonclick=run()\n    >', 'a script'],
  ['<img alt="a, <b', 'inside an attribute'],
  ["<img alt='a, <b", 'inside an attribute'],
  ['- a<b onclick=run() 1\nc>d', 'a script'],
])('adding %j is refused as %s', (text, cause) => {
  expect(() => assertNoActiveContentAdded('', text)).toThrow(cause);
});

test.each([
  `[a link](${URL}) <${URL}> <a href="${URL}">a</a>`,
  '![a](img/Q&A.png) ![[b.png]] <img src="../c.png" alt="a: b">',
  '![](data:image/png;base64,AAAA)',
  `\`![](${URL})\` \\![a](${URL})`,
  fence('html', `<script src="${URL}"></script>`),
  fence('dataview', 'LIST FROM "Work" WHERE a != "b" AND c < 3 AND !done'),
  '<span style="color: red">a < b</span>, List<Object>, 5 <% 6 and `$=` is an operator',
  `---\nsource: ${URL}\ncover: "[[a.png]]"\n---\n`,
  'a<b online=true',
  'If n <frame size, or x<style count, see `a` and set src=https://a.example',
  'a<b online=true\n\n> Quoted\n\nc -> d',
  '> a<b online=true\n> and so on\n>\n> c -> d',
  '- a<b online=true\n- c -> d',
  'a<b online=true\n## c -> d',
  '<div>c</div>\n\na<b online=true',
  'a<b online=true\n\n<div>c</div>',
  '---\nsummary: a<b online=true\n---\nc -> d',
  factsTable(row(1, 'a<b online=true')),
  '![](img/a:b.png) ![](img//a.png) [a](https://a.example/?data:b) ![a][r]\n\n[r]: img/a.png',
  `<b hidden data-online=a on-line=b online2=c fill="url(#a)" /> <a href="${URL}">a</a>`,
  '---\ncover: img/https:a.png\n---\n',
  '`a $= b` `a = "!"` `== "!"` `print("!")`\n\n= "!"',
  fence('js', 'sort by function; img: url(a)'),
  fence('tasks', 'not done'),
  fence('mermaid', 'A --> B'),
  fence('dataview', 'LIST "a\\tb"'),
  [5, 4, 3].map((length) => `${'`'.repeat(length)}ad-note\n`).join(''),
  'A <i>note</i>\n\na<b online=true\n\nA <i>note</i>',
  '![r]\n\nSee [r]: note:a',
])('adding %j is allowed', (text) => {
  expect(refusal('', text)).toBeNull();
});

test('a page with more markup than can be checked is refused', () => {
  expect(() => assertNoActiveContentAdded('', `${'- a\n'.repeat(260_000)}<b>`)).toThrow('500,000');
});

test('a long line of harmless Hiccup attributes is checked to its end', () => {
  const line = '{:src '.repeat(300_000);
  expect(refusal('', line)).toBeNull();
  expect(refusal('', `${line}"${URL}"}`)).toBe('active_content');
});

test('what a page had may stay, but may not change', () => {
  const page = `![](${URL})\n${fence('dataviewjs', 'run()')}\n<script>a()</script>`;
  expect(refusal(page, `New\n\n${page}\n\nMore`.replaceAll('\n', '\r\n'))).toBeNull();
  for (const [from, to] of [
    ['i.png', 'i.png?x'],
    ['run()', 'steal()'],
    ['a()', 'b()'],
  ]) {
    expect(refusal(page, page.replace(from, to))).toBe('active_content');
  }
});

test('waking what was inert counts as adding it', () => {
  expect(refusal(`\`![](${URL})\``, `![](${URL})`)).toBe('active_content');
  expect(refusal(`[a][r]\n\n[r]: ${URL}`, `![a][r]\n\n[r]: ${URL}`)).toBe('active_content');
  expect(refusal('a<b onclick=run()', 'a<b onclick=run() >')).toBe('active_content');
  expect(refusal('<% run()', '<% run() %>')).toBe('active_content');
});

test.each([
  ['```', fence('', `![](${URL})`)],
  [`[r]: ${URL}`, '![r]'],
  ['<%* SECRET', 'run() %>'],
])('the hidden line %j cannot wake %j, and is not quoted', (hidden, addition) => {
  const file = factsTable(hidden);
  expect(refusal('', addition)).toBeNull();
  expect(() => assertNoActiveContentWoken(file, `${file}\n${addition}`)).toThrow(/table\.$/);
  expect(refusalOf(() => assertNoActiveContentWoken(file, `${file}\nPlain`))).toBeNull();
});

test('wherever a Markdown renderer would show a remote image, adding it is refused', () => {
  const renderer = new MarkdownIt({ html: true });
  fc.assert(
    fc.property(
      jumble,
      fc.constantFrom(`![](${URL})`, `<img src="${URL}">`),
      jumble,
      (above, image, below) => {
        const text = above + image + below;
        const refused = refusal('', text) !== null;
        return refused || !renderer.render(text).includes(`<img src="${URL}"`);
      },
    ),
    { ...SEEDED, numRuns: 2000 },
  );
});

test('wherever a renderer would pass on a tag that is left open, adding it is refused', () => {
  const renderer = new MarkdownIt({ html: true });
  const pieces = [
    '\n',
    '\n',
    '\n\n',
    ' ',
    '    ',
    '\t',
    '>',
    '>',
    '- ',
    '# ',
    '"',
    ' b="',
    '`',
    '<!--',
    '<pre>',
  ];
  const around = fc.array(fc.constantFrom(...pieces), { maxLength: 6 }).map((all) => all.join(''));
  let passedOn = 0;
  fc.assert(
    fc.property(around, around, (above, below) => {
      const text = `${above}a <img src="${URL}"${below}`;
      if (!renderer.render(text).includes('<img')) return;
      passedOn++;
      expect(refusal('', text)).toBe('active_content');
    }),
    { ...SEEDED, numRuns: 3000 },
  );
  expect(passedOn).toBeGreaterThan(300);
});

test.each([
  ['<style>a{}</style>', '<style>b{}</style>'],
  ['![[https://a.example/a]]', '![[https://a.example/b]]'],
  ['<iframe></iframe>', `<iframe><img src=${URL}></iframe>`],
])('%j may not become %j', (before, after) => {
  expect(refusal(before, after)).toBe('active_content');
});

test('a refusal quotes only the start of what it refuses', () => {
  expect(() => assertNoActiveContentAdded('', `<%${'a'.repeat(999)}%>`)).toThrow(/<%a{78}$/);
});

test('the text after a frame may change', () => {
  const frame = '<iframe></iframe>';
  expect(refusal(`${frame}a`, `${frame}b`)).toBeNull();
  expect(refusal('<frame>a', '<frame>b')).toBeNull();
});
