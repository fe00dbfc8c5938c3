// The words with which people announce a secret.
import { charCodesOf } from '../../platform/char-codes.ts';
import type { Range } from '../parsed-page.ts';
import { matchAt, type SecretKind } from './secret.ts';
import { unwrapped, WRAP } from './wraps.ts';

export interface Label extends Range {
  kind: SecretKind;
  /** The word has other meanings, as `pass` and `token` do, so only a value that looks secret counts. */
  isVague: boolean;
  /** As after `login` and `wifi`, a name comes first, and then the password. */
  isPair: boolean;
  /** The label is a command, and this leads from it to the password, as ` -u root -p` does after `mysql`. */
  option: RegExp | undefined;
}

/** Whether it surely announces one secret, as `password` does, and `key` and `login` do not. */
export const isSure = ({ isVague, isPair }: Label): boolean => !isVague && !isPair;

interface Wording {
  kind: SecretKind;
  /** With spaces between them. In one of them, `_` stands for a space, a wrap, a hyphen, an underscore or nothing. */
  words: string;
  isVague?: boolean;
  isPair?: boolean;
  option?: RegExp;
  /** It may end a longer word, as in `PGPASSWORD` and `Routerpasswort`. */
  endsCompounds?: boolean;
  /** What must stand just before the word. */
  after?: RegExp;
}

const LOCKS =
  /(?:door|gate|alarm|lock|safe|garage|access|security|entry|keypad|box|building|locker|bike|voicemail|sim|phone|tür|tresor|zugangs)[ _-]?$/i;

/** An option of the same command, which may go on after a backslash. */
const optionOf = (source: string): RegExp =>
  new RegExp(String.raw`(?= )(?:[^\r\n|;&]|\\\r?\n){0,200}?[ \t]${source}`, 'y');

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
  {
    kind: 'PIN',
    words:
      'pin_code pin_number pins? puk cvv2? cvc geheimzahl digicode code_secret combination combo пин_код пин',
  },
  { kind: 'PIN', words: '暗証番号', endsCompounds: true },
  { kind: 'PIN', words: 'codes?', after: LOCKS, endsCompounds: true },
  {
    kind: 'PIN',
    words:
      'code(?=_(?:for|to|de_la|du)_(?:[a-z]{1,12}_){0,2}(?:door|gate|alarm|lock|safe|garage|porte|portail))',
  },
  { kind: 'card number', words: 'card_number card_no kartennummer' },
  { kind: 'recovery phrase', words: 'seed_phrase seed_words recovery_phrase recovery_words mnemonic' },
  { kind: 'key', words: 'codes?', after: /(?:recovery|backup)[ _-]?$/i },
  {
    kind: 'key',
    words: 'keys?',
    after:
      /(?:api|secret|access|private|auth|master|licen[cs]e|recovery|encryption|signing|account|app)[ _-]?$/i,
    endsCompounds: true,
  },
  { kind: 'key', words: 'totp' },
  { kind: 'key', isVague: true, endsCompounds: true, words: 'secret token' },
  { kind: 'key', isVague: true, words: 'key bearer authorization:_basic schlüssel токен' },
  {
    kind: 'password',
    isVague: true,
    isPair: true,
    words: 'logins? credentials creds zugangsdaten wi_fi wlan',
  },
  // After `mysql -p` and a space stands the name of a database.
  { kind: 'password', words: 'mysql mysqldump mysqladmin mariadb mariadb_dump', option: optionOf('-p(?! )') },
  { kind: 'password', words: 'sshpass', option: / +-p */y },
  { kind: 'password', words: 'mongosh mongodump mongorestore docker(?=_login)', option: optionOf('-p +') },
  { kind: 'password', words: 'redis_cli', option: optionOf('-a +') },
];

const spellingsOf = ({ words }: Wording): string[] => [
  ...new Set(`${words} ${words.normalize('NFD')}`.split(/\s+/)),
];

/** Three characters as one small number, whatever their case. */
const withNext = (opening: number, code: number): number => ((opening << 5) | (code & 31)) & 0x7fff;

/** Every way in which a spelling can open. One of two characters can go on with any third. */
function openingsOf(spelling: string): number[] {
  const [certain = ''] = spelling.split(/.\?|[_(]/, 1);
  return [certain, certain.toUpperCase()].flatMap((each) => {
    const two = withNext(withNext(0, each.charCodeAt(0)), each.charCodeAt(1));
    const thirds = each.length > 2 ? [each.charCodeAt(2)] : Array.from({ length: 32 }, (_, code) => code);
    return thirds.map((third) => withNext(two, third));
  });
}

/** By their openings. One pattern for all the words takes three times as long over a page. */
const CANDIDATES = new Map<number, (Wording & { pattern: RegExp })[]>();
const IS_OPENING = new Uint8Array(0x8000);
for (const wording of WORDINGS) {
  const spellings = spellingsOf(wording);
  // A typesetter may split a word, as in `pass-` and `word`.
  const words = spellings.join('|').replaceAll(/(?<=\p{L}{3})(?=\p{L}{2})/gu, '(?:-\\r?\\n)?');
  const pattern = new RegExp(`(?:${words.replaceAll('_', `(?:[ _-]|-?${WRAP})?`)})(?![a-zà-ÿа-я])`, 'iy');
  for (const opening of new Set(spellings.flatMap(openingsOf))) {
    CANDIDATES.set(opening, [...(CANDIDATES.get(opening) ?? []), { ...wording, pattern }]);
    IS_OPENING[opening] = 1;
  }
}

/** A word, and the indentation after a wrap. */
const LOOK_BACK_CHARS = 32;

/** A capital starts a word too, as in `simPin`. */
function startsWord(before: string, word: string): boolean {
  return !/[a-zà-ÿа-я]$/i.test(before) || (/[a-z]$/.test(before) && /^[A-Z]/.test(word));
}

function labelAt(text: string, start: number, opening: number): Label | undefined {
  for (const candidate of CANDIDATES.get(opening) ?? []) {
    const { pattern, after, endsCompounds, kind, option, isVague = false, isPair = false } = candidate;
    const word = matchAt(pattern, text, start)?.[0];
    if (word === undefined) continue;
    const before = text.slice(Math.max(0, start - LOOK_BACK_CHARS), start);
    if ((endsCompounds || startsWord(before, word)) && (after?.test(unwrapped(before)) ?? true))
      return { start, end: start + word.length, kind, isVague, isPair, option };
  }
  return undefined;
}

/** Where a label may start. It is a loop of its own, which V8 compiles once. */
function openingsIn(codes: Uint16Array): [start: number, opening: number][] {
  const found: [number, number][] = [];
  let opening = 0;
  for (let at = 0; at < codes.length; at++) {
    opening = withNext(opening, codes[at] ?? 0);
    if (IS_OPENING[opening] === 1) found.push([at - 2, opening]);
  }
  // A word of two characters may end the text.
  found.push([codes.length - 2, withNext(opening, 0)]);
  return found;
}

export function labelsIn(text: string): Label[] {
  const labels: Label[] = [];
  for (const [start, opening] of openingsIn(charCodesOf(text))) {
    const label = start >= (labels.at(-1)?.end ?? 0) && labelAt(text, start, opening);
    if (label) labels.push(label);
  }
  return labels;
}

/** Whether it has a word for a secret itself, which `login` and `wifi` are not. */
export const namesSecret = (text: string): boolean => labelsIn(text).some(({ isPair }) => !isPair);
