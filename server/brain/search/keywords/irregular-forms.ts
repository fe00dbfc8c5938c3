/**
 * English words whose forms no stemmer joins. A question has "when did I buy", and the note has "bought".
 * Forms that are common words of their own, such as "left", "saw" and "rose", are found from their verb only.
 */
const FORMS = `
  become became, begin began begun, bite bitten, bleed bled, blow blew blown, break broke broken, bring brought,
  build built, burn burnt, buy bought, catch caught, choose chose chosen, come came, deal dealt, dig dug,
  draw drew drawn, dream dreamt, drink drank drunk, drive drove driven, eat ate eaten, fall fell fallen, feed fed,
  feel felt, fight fought, find found, flee fled, fly flew flown, forbid forbade forbidden, forget forgot forgotten,
  forgive forgave forgiven, freeze froze frozen, get got gotten, give gave given, go goes going went gone,
  grow grew grown, hang hung, hear heard, hide hid hidden, hold held, keep kept, know knew known, lay laid,
  lead led, learn learnt, leave left, lend lent, light lit, lose lost, make made, mean meant, meet met,
  overcome overcame, pay paid, rebuild rebuilt, rewrite rewrote rewritten, ride rode ridden, ring rang rung,
  rise rose risen, run ran, say said, see saw seen, seek sought, sell sold, send sent, shake shook shaken,
  shoot shot, show shown, shrink shrank shrunk, sing sang sung, sink sank sunk, sit sat, sleep slept,
  speak spoke spoken, spend spent, stand stood, steal stole stolen, stick stuck, strike struck, swim swam swum,
  take took taken, teach taught, tear tore torn, tell told, think thought, throw threw thrown,
  undergo underwent undergone, understand understood, wake woke woken, wear wore worn, win won,
  withdraw withdrew withdrawn, write wrote written,
  child children, foot feet, knife knives, man men, mouse mice, person people, shelf shelves, tooth teeth,
  wife wives, woman women`;
const WORDS_OF_THEIR_OWN = new Set(['left', 'saw', 'rose', 'sat', 'led', 'shot', 'thought', 'people']);

const FAMILIES = FORMS.split(',').map((family) => family.trim().split(' '));
const FAMILY_OF = new Map(FAMILIES.flatMap((family) => family.map((word) => [word, family])));

export function irregularFormsOf(word: string, stem: string): string[] {
  if (WORDS_OF_THEIR_OWN.has(word)) return [];
  return (FAMILY_OF.get(word) ?? FAMILY_OF.get(stem) ?? []).filter((other) => other !== word);
}
