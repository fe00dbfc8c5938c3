import { writePage } from './files.ts';

const COMMON = 'the of and to a in is that for it with as was on be by at this from or'.split(' ');
const SYLLABLES = 'bcdfghjklmnprstvwz'
  .split('')
  .flatMap((first) => 'aeiou'.split('').map((second) => first + second));
const ENDINGS = ['', '', '', '', 's', 'ed', 'ing'];
const AREAS = ['projects', 'meetings', 'people', 'reading', 'journal', 'archive'];
const PAGES_PER_FOLDER = 50;

/** Numbers from 0 up to 1, the same for each seed (the Park-Miller generator). */
export function seeded(seed: number) {
  let state = seed;
  return () => (state = (state * 48_271) % 2_147_483_647) / 2_147_483_647;
}

function spell(rank: number): string {
  const syllable = SYLLABLES[(rank * 37) % SYLLABLES.length];
  return rank < SYLLABLES.length ? `${syllable}n` : syllable + spell(Math.floor(rank / SYLLABLES.length));
}

/** One page in five has three tasks, of which two are open. */
function tasksOn(page: number, date: string): string {
  if (page % 5 !== 0) return '';
  return `\n- [ ] Call ${spell(page)} 📅 ${date}\n- [ ] Ask about it\n- [x] Pay INV-${page} ✅ ${date}\n`;
}

/** Linked pages of about 3 KB with properties, headings and tasks, in made-up words. */
export function generateVault(folder: string, pageCount: number) {
  const random = seeded(7);
  const below = (limit: number) => Math.floor(random() * limit);
  const several = (count: number, make: () => string) => Array.from({ length: count }, make);
  // A few everyday words, and a tail that keeps the vocabulary growing with the root of the text (Heaps' law).
  const rank = () => Math.floor((random() < 0.3 ? 40 : 800) * (1 / random() - 1));
  const word = () => spell(rank()) + ENDINGS[below(ENDINGS.length)];
  const sentence = () =>
    `${several(8 + below(12), () => (random() < 0.4 ? COMMON[below(COMMON.length)] : word())).join(' ')}.`;
  const slugOf = (page: number) => {
    const group = Math.floor(page / PAGES_PER_FOLDER);
    return `${AREAS[group % AREAS.length]}/${group}/${spell(page)}-${page}`;
  };
  const section = () =>
    `## ${word()} ${word()}\n\n${several(3 + below(9), sentence).join(' ')} See [[${slugOf(below(pageCount))}]].\n`;

  for (let page = 0; page < pageCount; page++) {
    const date = new Date(Date.UTC(2020, 0, 1 + below(2000))).toISOString().slice(0, 10);
    const properties = `title: ${several(2 + below(3), word).join(' ')}\ndate: ${date}\ntags: [${spell(below(200))}]`;
    writePage(
      folder,
      `${slugOf(page)}.md`,
      `---\n${properties}\n---\n\n${several(1 + below(7), section).join('\n')}${tasksOn(page, date)}`,
    );
  }
}
