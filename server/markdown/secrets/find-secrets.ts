import { recoveryPhrases } from './recovery-phrases.ts';
import type { Secret } from './secret.ts';
import { cardNumbers, passwordsInUrls, privateKeys } from './shapes.ts';
import { slotsIn } from './slots.ts';
import { secretIn } from './values.ts';
import { vendorKeys } from './vendor-keys.ts';

function* labelledSecrets(text: string): Generator<Secret> {
  let last: Secret | undefined;
  for (const slot of slotsIn(text)) {
    const { start, end } = slot.label;
    // A label on a further line of a secret may have been taken in by mistake, and so still counts.
    const isInLast =
      last && start >= last.start && end <= last.end && !/[\r\n]/.test(text.slice(last.start, start));
    const secret = isInLast ? undefined : secretIn(text, slot);
    if (secret) yield secret;
    last = secret ?? last;
  }
}

const FINDERS = [privateKeys, vendorKeys, passwordsInUrls, cardNumbers, recoveryPhrases, labelledSecrets];

/** In the text's order. What several rules find in one place is one secret. */
export function findSecrets(text: string): Secret[] {
  const found = FINDERS.flatMap((find) => [...find(text)]).sort((a, b) => a.start - b.start);
  const secrets: Secret[] = [];
  for (const secret of found) {
    const last = secrets.at(-1);
    if (last && secret.start <= last.end) last.end = Math.max(last.end, secret.end);
    else secrets.push({ ...secret });
  }
  return secrets;
}
