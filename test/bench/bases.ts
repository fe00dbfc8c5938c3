// Compares the expression evaluator with results recorded from Obsidian. FOLDER holds cases.json.
import { readFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { evaluatorFor } from '../support/expressions.ts';

const [folder] = process.argv.slice(2);
if (!folder) throw new Error('Usage: npm run bench:bases -- FOLDER');
const { context, cases } = JSON.parse(readFileSync(join(folder, 'cases.json'), 'utf8'));
process.env.TZ = context.timezone;

const written = ({ path, display }) => (display ? `${path}|${display.value ?? display}` : path);

/** The recording spells a link in a property as an object. */
function plain(value) {
  if (Array.isArray(value)) return value.map(plain);
  return value?.type === 'Link' ? `[[${written(value.value)}]]` : value;
}

const others = context.files.filter(({ path }) => path !== context.file.path);
const files = [context.file, ...others].map((file) => ({
  ...file,
  ctime: Date.parse(file.ctime),
  mtime: Date.parse(file.mtime),
  properties: Object.fromEntries(
    Object.entries(file.properties ?? {}).map(([key, value]) => [key, plain(value)]),
  ),
  links: file.links?.map(written),
  embeds: file.embeds?.map(written),
}));

const resolutions = new Map(
  Object.entries<string>(context.linkResolutions).map(([target, path]) => [target.toLowerCase(), path]),
);
const evaluate = evaluatorFor({
  files,
  now: Date.parse(context.now),
  formulas: context.formulas,
  resolve: (from, target) =>
    resolutions.get(posix.join(posix.dirname(from), target).toLowerCase()) ??
    resolutions.get(target.toLowerCase()),
});

function outcomeOf(expression: string): { value?: unknown; error?: string } {
  try {
    return evaluate(expression);
  } catch (error) {
    return { error: error.message };
  }
}

let agreed = 0;
for (const { expression, expected, assertion } of cases) {
  const { value, error } = outcomeOf(expression);
  // Obsidian gives null for what it cannot parse, where Brainstem says what is wrong.
  const bothRefuse = error !== undefined && (expected === null || error.startsWith(expected.error));
  const inRange = assertion === 'range01' && typeof value === 'number' && value >= 0 && value < 1;
  const agrees = bothRefuse || inRange || isDeepStrictEqual(value, expected);
  if (agrees) agreed++;
  if (agrees && !bothRefuse) continue;
  console.log(`${agrees ? 'Refused' : 'Differs'}: ${expression}`);
  console.log(`  Obsidian: ${JSON.stringify(expected)}\n  Brainstem: ${error ?? JSON.stringify(value)}`);
}
console.log(`${agreed} of ${cases.length} agree (${((100 * agreed) / cases.length).toFixed(1)}%).`);
