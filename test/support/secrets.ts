// Made-up secrets, and ways in which people write them down. Each is put together at run time, so that no
// scanner takes this file for a leak.
import { wordlist } from '@scure/bip39/wordlists/english.js';
import fc from 'fast-check';

const [LOWER, DIGITS] = ['abcdefghijklmnopqrstuvwxyz', '0123456789'];
const UPPER = LOWER.toUpperCase();
const [ALNUM, HEX] = [LOWER + UPPER + DIGITS, `${DIGITS}abcdef`];
const [URL_SAFE, BASE64] = [`${ALNUM}-_`, `${ALNUM}+/`];

const oneOf = (values) => fc.noBias(fc.constantFrom(...values));
const listOf = (item, length) => fc.array(item, { minLength: length, maxLength: length });
const chars = (alphabet, length) => listOf(oneOf(alphabet), length).map((each) => each.join(''));
const joined = (...parts) =>
  fc
    .tuple(...parts.map((part) => (typeof part === 'string' ? fc.constant(part) : part)))
    .map((each) => each.join(''));

const word = oneOf(
  'sunshine dragon marmalade tulip badger lantern pickle harbour otter walnut comet violet'.split(' '),
);
const capitalised = word.map((each) => each[0].toUpperCase() + each.slice(1));
const words = (count, gap) => listOf(word, count).map((each) => each.join(gap));

function withCheckDigit(digits) {
  const sum = Array.from(digits, Number)
    .reverse()
    .reduce((total, digit, at) => total + (at % 2 === 1 ? digit : ((digit * 2) % 10) + Number(digit > 4)), 0);
  return `${digits}${(10 - (sum % 10)) % 10}`;
}
const card = (start, length) => joined(start, chars(DIGITS, length - start.length - 1)).map(withCheckDigit);
const inFours = (gap) => (digits) => digits.match(/.{4}/g).join(gap);
const phrase = (length) => fc.uniqueArray(oneOf(wordlist), { minLength: length, maxLength: length });
const border = (side, type) => `-----${side} ${type}PRIVATE ${'KEY'}-----`;
const pem = (type, ending) =>
  listOf(chars(BASE64, 64), 4).map((lines) =>
    [border('BEGIN', type), ...lines, border('END', type)].join(ending),
  );

export const SECRETS = {
  password: fc.oneof(
    joined(capitalised, chars(DIGITS, 4), oneOf(['', '!', '#', '?'])),
    joined(word, chars(DIGITS, 2)),
    chars(ALNUM, 16),
    chars(`${ALNUM}!@#$%^&*`, 20),
    joined(chars(ALNUM, 6), '-', chars(LOWER, 6), '-', chars(LOWER, 5), chars(DIGITS, 1)),
    words(4, '-'),
    joined(capitalised, capitalised, oneOf(['!', '7', '@home'])),
  ),
  'password of plain words': fc.oneof(word, words(2, ''), words(4, ' ')),
  PIN: fc.oneof(chars(DIGITS, 4), chars(DIGITS, 6)),
  'vendor key': fc.oneof(
    joined('gh', 'p_', chars(ALNUM, 36)),
    joined('github', '_pat_', chars(ALNUM, 22), '_', chars(ALNUM, 59)),
    joined('gl', 'pat-', chars(URL_SAFE, 20)),
    joined('AK', 'IA', chars(`${UPPER}234567`, 16)),
    joined('AI', 'za', chars(URL_SAFE, 35)),
    joined('sk', '_live_', chars(ALNUM, 24)),
    joined('sk', '-proj-', chars(URL_SAFE, 74), 'T3Bl', 'bkFJ', chars(ALNUM, 74)),
    joined('sk', '-ant-api03-', chars(URL_SAFE, 93), 'AA'),
    joined('xo', 'xb-', chars(DIGITS, 12), '-', chars(DIGITS, 13), '-', chars(ALNUM, 24)),
    joined('np', 'm_', chars(ALNUM, 36)),
    joined('h', 'f_', chars(LOWER + UPPER, 34)),
    joined('S', 'G.', chars(URL_SAFE, 22), '.', chars(URL_SAFE, 43)),
    joined('ey', 'J', chars(URL_SAFE, 33), '.ey', 'J', chars(URL_SAFE, 60), '.', chars(URL_SAFE, 43)),
    joined(chars(DIGITS, 10), ':A', 'A', chars(URL_SAFE, 33)),
    joined('lin', '_api_', chars(ALNUM, 40)),
    joined('ts', 'key-auth-', chars(ALNUM, 12), '-', chars(ALNUM, 32)),
  ),
  'other key': fc.oneof(
    chars(HEX, 32),
    chars(ALNUM, 24),
    chars(BASE64, 40),
    fc.noBias(fc.uuid({ version: 4 })),
  ),
  'password in a URL': fc.oneof(chars(ALNUM, 14), joined(word, '%40', chars(DIGITS, 2)), word),
  'private key': fc.oneof(pem('', '\n'), pem('RSA ', '\r\n'), pem('OPENSSH ', '\n'), pem('EC ', '\\n')),
  'recovery phrase': fc.oneof(
    phrase(12).map((each) => each.join(' ')),
    phrase(24).map((each) => each.join(', ')),
    phrase(12).map((each) => each.map((one, at) => (at === 0 ? one : `${at + 1}. ${one}`)).join('\n')),
  ),
  'card number': fc.oneof(
    card('4', 16).map(inFours(' ')),
    card('53', 16).map(inFours('-')),
    card('4', 16),
    card('37', 15).map((digits) => digits.replace(/(.{4})(.{6})/, '$1 $2 ')),
  ),
};

/** `§` stands for the secret. */
const PASSWORD_WAYS = [
  'password: §',
  'Router admin password: §',
  '- **Password:** §',
  '**Password**: `§`',
  '---\ntitle: Bank\npassword: "§"\n---\nText',
  '---\nuser: ann\nwifi_password: §\n---',
  'password:: §',
  'Log in as ann [pw:: §] on the laptop',
  '| Site | User | Password |\n|---|---|---|\n| Mail | ann | § |',
  '| Service | Passwort | Notiz |\n| :-- | :-- | :-- |\n| NAS | § | im Keller |',
  '| Field | Value |\n|---|---|\n| Password | § |',
  '|site|pw|note|\n|-|-|-|\n|shop|§|old|',
  'The wifi password is §.',
  "Grandma's Netflix password is § and she never changes it",
  'I changed the password to "§" on Monday.',
  'The password for the guest network is §',
  '```\nDB_PASSWORD=§\nDB_HOST=localhost\n```',
  "export PGPASSWORD='§'",
  '{ "user": "ann", "password": "§" }',
  "db.connect(user='ann', password='§')",
  'user: ann, pw: §, since 2021',
  'pwd = §',
  'Passwort: §',
  'Das WLAN-Passwort lautet §.',
  'Mot de passe : §',
  'Le mot de passe du wifi est §',
  'Contraseña: §',
  'La contraseña es §',
  'Senha: §',
  'Wachtwoord: §',
  'Пароль: §',
  '密码：§',
  'パスワード: §',
  '비밀번호: §',
  '## Wifi password\n\n§\n',
  'Password:\n```\n§\n```',
  '# Passwords\n\n- Netflix: §\n- Bank: in the safe',
  '## Logins\n\n- Mail - ann@example.org / §',
  'login: admin / §',
  'user/pass: admin/§',
  'Password - §',
  'Password (work laptop): §',
  '- [ ] give Sam the new password: § 📅 2027-01-03',
  '> [!note] Cabin\n> Wi-Fi: Birches\n> Passphrase: §',
  'wifi pass §',
  'SSID Birches, password §',
  'mysql --user=root --password=§ shop',
  'Server=db;User Id=sa;Password=§;Encrypt=true',
  '<password>§</password>',
  'Password → §',
  'Username\tann\nPassword\t§',
  'Temp password for Jo: § (expires Friday)',
  'PASSWORD: ==§==',
  'Wifi: Birches / §',
];
const PIN_WAYS = [
  'PIN: §',
  'My bank PIN is §.',
  'pin:: §',
  '- Door code: §',
  'The code for the front door is §',
  'Alarm code § then press OK',
  '| Card | PIN |\n|---|---|\n| Visa | § |',
  'SIM PIN §, PUK in the drawer',
  'Geheimzahl: §',
  'Code PIN : §',
  'Safe combination: §',
  'iPad passcode: §',
  '---\npin: §\n---',
  'Gate code is #§',
  '**PIN** (Amex): §',
  'Key safe by the shed, code §',
];
const KEY_WAYS = [
  'API key: §',
  'WEATHER_API_KEY=§',
  'aws_secret_access_key = §',
  '"client_secret": "§",',
  'curl -H "Authorization: Bearer §" https://example.org',
  'https://example.org/feed?token=§&format=rss',
  '---\napiKey: §\n---',
  '| Service | Token |\n|---|---|\n| Maps | `§` |',
  'The access token is §.',
  "const secretKey = '§';",
  'Licence key - §',
  'Key for the weather thing: §',
];
const BARE_WAYS = ['§', 'Keep this: §', '```\n§\n```', '- § (from March)', 'I used `§` for that.', '> §'];

export const WAYS = {
  password: PASSWORD_WAYS,
  'password of plain words': PASSWORD_WAYS,
  PIN: PIN_WAYS,
  'vendor key': [...BARE_WAYS, ...KEY_WAYS],
  'other key': KEY_WAYS,
  'password in a URL': [
    'postgres://app:§@db.example.org:5432/shop',
    '[NAS](https://ann:§@192.168.1.4/files)',
    'REDIS_URL=redis://:§@localhost:6379',
    'git clone https://ann:§@example.org/notes.git',
    'mongodb+srv://ann:§@cluster0.example.net/?w=majority',
    'smb://ann@example.org:§@nas.local/photos',
  ],
  'private key': BARE_WAYS,
  'recovery phrase': [...BARE_WAYS, 'Seed phrase: §', '## Ledger\n\n§\n\nKeep it safe.'],
  'card number': [...BARE_WAYS, 'Visa § 12/28', '| Card | § |'],
};

export const writtenAs = (way, secret) => way.replace('§', () => secret);

/** The same at each run. */
export const samplesOf = (kind: string, count: number, seed = 18): string[] =>
  fc.sample(SECRETS[kind], { numRuns: count, seed });
