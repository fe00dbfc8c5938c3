// The words with which people announce a secret.
import type { Range } from '../parsed-page.ts';
import { matchAt, type SecretKind } from './secret.ts';

export interface Label extends Range {
  kind: SecretKind;
  /** The word has other meanings, as `pass` and `token` do, so only a value that looks secret counts. */
  isVague: boolean;
  /** As after `login` and `wifi`, a name comes first, and then the password. */
  isPair: boolean;
}

interface Wording {
  kind: SecretKind;
  /** With spaces between them. In one of them, `_` stands for a space, a hyphen, an underscore or nothing. */
  words: string;
  isVague?: boolean;
  isPair?: boolean;
  /** It may end a longer word, as in `PGPASSWORD` and `Routerpasswort`. */
  endsCompounds?: boolean;
  /** What must stand just before the word. */
  after?: RegExp;
}

const LOCKS =
  /(?:door|gate|alarm|lock|safe|garage|access|security|entry|keypad|box|building|locker|bike|voicemail|sim|phone|tür|tresor|zugangs)[ _-]?$/i;

/** The first wording that fits a word counts. */
const WORDINGS: Wording[] = [
  {
    kind: 'password',
    endsCompounds: true,
    words: `passwords? passwd pass_phrase pass_code passwort passwörter kennwort wachtwoord lösenord
      passord adgangskode salasana 密码 密碼 口令 パスワード 비밀번호`,
  },
  {
    kind: 'password',
    words: 'pwd? psk mots?_de_passe mdp contraseñas? senhas? hasło heslo пароль пароли şifresi şifre',
  },
  { kind: 'password', words: 'key schlüssel code', after: /(?:wi-?fi|wlan|wpa\d?|network)[ _-]?$/i },
  { kind: 'password', words: 'pass', after: /(?:user|name|login|wi-?fi|db|admin|root)[ _/-]$/i },
  { kind: 'password', isVague: true, words: 'pass clave parola identified_by' },
  { kind: 'PIN', words: 'pin_code pin_number pins? puk cvv2? cvc geheimzahl digicode code_secret combination combo пин_код пин' },
  { kind: 'PIN', words: '暗証番号', endsCompounds: true },
  { kind: 'PIN', words: 'codes?', after: LOCKS, endsCompounds: true },
  { kind: 'PIN', words: 'code(?=_(?:for|to|de_la|du)_(?:[a-z]{1,12}_){0,2}(?:door|gate|alarm|lock|safe|garage|porte|portail))' },
  { kind: 'card number', words: 'card_number card_no kartennummer' },
  { kind: 'recovery phrase', words: 'seed_phrase seed_words recovery_phrase recovery_words mnemonic' },
  { kind: 'key', words: 'codes?', after: /(?:recovery|backup)[ _-]?$/i },
  {
    kind: 'key',
    words: 'keys?',
    after: /(?:api|secret|access|private|auth|master|licen[cs]e|recovery|encryption|signing|account|app)[ _-]?$/i,
    endsCompounds: true,
  },
  { kind: 'key', isVague: true, endsCompounds: true, words: 'secret token' },
  { kind: 'key', isVague: true, words: 'key bearer authorization:_basic schlüssel токен' },
  { kind: 'password', isVague: true, isPair: true, words: 'logins? credentials creds zugangsdaten wi_fi wlan' },
];

function patternOf(words: string): string {
  const spellings = new Set(`${words} ${words.normalize('NFD')}`.split(/\s+/));
  return [...spellings].join('|').replaceAll('_', '[ _-]?');
}

const ANY_WORD = new RegExp(`(?:${WORDINGS.map(({ words }) => patternOf(words)).join('|')})(?![a-zà-ÿа-я])`, 'gi');
const PATTERNS = WORDINGS.map((wording) => ({
  ...wording,
  pattern: new RegExp(`(?:${patternOf(wording.words)})(?![a-zà-ÿа-я])`, 'iy'),
}));
const LOOK_BACK_CHARS = 12;

/** A capital starts a word too, as in `simPin`. */
function startsWord(before: string, word: string): boolean {
  return !/[a-zà-ÿа-я]$/i.test(before) || (/[a-z]$/.test(before) && /^[A-Z]/.test(word));
}

export function* labelsIn(text: string): Generator<Label> {
  for (const { index: start, 0: word } of text.matchAll(ANY_WORD)) {
    const before = text.slice(Math.max(0, start - LOOK_BACK_CHARS), start);
    const isWhole = startsWord(before, word);
    const wording = PATTERNS.find(
      ({ pattern, after, endsCompounds }) =>
        (isWhole || endsCompounds) && matchAt(pattern, text, start) && (after?.test(before) ?? true),
    );
    if (!wording) continue;
    const { kind, isVague = false, isPair = false } = wording;
    yield { start, end: start + word.length, kind, isVague, isPair };
  }
}
