import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { writePage } from './files.ts';

/** Page slugs with their grades. */
export type Grades = Map<string, number>;

const linesOf = (folder: string, file: string) =>
  readFileSync(join(folder, file), 'utf8').split(/\r?\n/).filter(Boolean);
const slugOf = (id: string) => id.replace(/\.md$/, '');

/**
 * Reads `corpus.jsonl` (id, title, text), `queries.jsonl` (id, text), `qrels.tsv` (query, page, grade) and,
 * where there is one, `answers.jsonl` (id, answer).
 */
export function readSet(folder: string) {
  const grades = new Map<string, Grades>();
  for (const [query, page, grade] of linesOf(folder, 'qrels.tsv').map((line) => line.split('\t'))) {
    if (Number(grade) > 0)
      grades.set(query, (grades.get(query) ?? new Map()).set(slugOf(page), Number(grade)));
  }
  const answerLines = existsSync(join(folder, 'answers.jsonl')) ? linesOf(folder, 'answers.jsonl') : [];
  const answers = new Map<string, string>(
    answerLines.map((line) => JSON.parse(line)).map(({ id, answer }) => [id, answer]),
  );
  return {
    queries: linesOf(folder, 'queries.jsonl')
      .map((line) => JSON.parse(line))
      .filter(({ id }) => grades.has(id))
      .map(({ id, text }) => ({ text, grades: grades.get(id), answer: answers.get(id) })),
    writePages(into: string) {
      for (const { id, title, text } of linesOf(folder, 'corpus.jsonl').map((line) => JSON.parse(line))) {
        writePage(into, `${slugOf(id)}.md`, title ? `# ${title}\n\n${text}\n` : `${text}\n`);
      }
    },
  };
}

export function ndcgAt10(found: string[], grades: Grades) {
  const gain = (list: number[]) =>
    list.slice(0, 10).reduce((sum, grade, at) => sum + grade / Math.log2(at + 2), 0);
  return gain(found.map((slug) => grades.get(slug) ?? 0)) / gain([...grades.values()].sort((a, b) => b - a));
}
