import { recoveryPhrases } from './recovery-phrases.ts';
import type { Secret } from './secret.ts';
import { cardNumbers, passwordsInUrls, privateKeys } from './shapes.ts';
import { slotsIn } from './slots.ts';
import { secretIn } from './values.ts';
import { vendorKeys } from './vendor-keys.ts';

function* labelledSecrets(text: string): Generator<Secret> {
  let last: Secret | undefined;
  for (const slot of slotsIn(text)) {
    const isInLast = last && slot.label.start >= last.start && slot.label.end <= last.end;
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
