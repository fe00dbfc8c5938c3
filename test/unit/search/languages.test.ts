import { expect, test } from 'vitest';
import { detectLanguage, LANGUAGES } from '../../../server/brain/search/languages.ts';
import { WordTable } from '../../../server/brain/search/word-table.ts';
import { wordsOf } from '../../../server/brain/search/words.ts';

test.each([
  ['The meeting was moved to the small room.', 'english'],
  ['milk, eggs, flour', 'english'],
  ['We met Zoë and José at the café in São Paulo.', 'english'],
  ['Das Treffen wurde in den kleinen Raum verlegt.', 'german'],
  ['La réunion est déplacée dans une autre salle pour nous.', 'french'],
  ['Встреча была перенесена, но это не важно.', 'russian'],
  ['Cuộc họp đã được chuyển sang phòng nhỏ.', undefined],
  ['Spotkanie zostało przeniesione, proszę przyjść później.', undefined],
  ['明天在東京用Docker開會', undefined],
])('%s is taken for %s', (text, language) => {
  expect(LANGUAGES[detectLanguage(new WordTable(wordsOf(text)), text)]).toBe(language);
});
