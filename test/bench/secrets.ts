// Measures both errors of masking. Usage: npm run bench:secrets -- [--held-back] [FOLDER...]
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { maskSecrets } from '../../server/markdown/secrets/mask.ts';
import { MARKER } from '../../server/markdown/secrets/secret.ts';
import { samplesOf, WAYS, writtenAs } from '../support/secrets.ts';

const SAMPLES = 100;

const { values, positionals: folders } = parseArgs({
  options: { 'held-back': { type: 'boolean' }, show: { type: 'boolean' } },
  allowPositionals: true,
});

/** Every third way is held back, with other secrets: rules are not to be fitted to those. */
const isInPart = (_, at) => (at % 3 === 2) === Boolean(values['held-back']);
const share = (part, whole) => `${part} of ${whole} (${((100 * part) / whole).toFixed(2)}%)`;

/** A secret of which one character shows is missed. */
function isMissed(way, secret) {
  const { splices } = maskSecrets(writtenAs(way, secret));
  const at = way.indexOf('§');
  return !splices.some(({ start, end }) => start <= at && end >= at + secret.length);
}

for (const [kind, all] of Object.entries(WAYS)) {
  const ways = all.filter(isInPart);
  const secrets = samplesOf(kind, SAMPLES, values['held-back'] ? 2 : 1);
  let missed = 0;
  for (const way of ways) {
    const misses = secrets.filter((secret) => isMissed(way, secret));
    missed += misses.length;
    if (values.show && misses.length > 0)
      console.log(`  ${misses.length}`, JSON.stringify(writtenAs(way, misses[0])));
  }
  console.log(`${kind}: missed ${share(missed, ways.length * SAMPLES)}`);
}

for (const folder of folders) {
  const pages = readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile() && entry.name.endsWith('.md'))
    .map(({ parentPath, name }) => maskSecrets(readFileSync(join(parentPath, name), 'utf8')).secrets);
  const touched = pages.filter((secrets) => secrets.length > 0);
  if (values.show)
    for (const [{ lead, value }] of touched) console.log(`  ${lead}${MARKER}`, value.slice(0, 40));
  console.log(`${folder}: touched ${share(touched.length, pages.length)}`);
}
