import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { slotsIn } from '../../../server/markdown/secrets/slots.ts';
import { visibleText } from '../../../server/markdown/hidden-spans.ts';
import { withHiddenKept } from '../../../server/markdown/keep-hidden.ts';
import { parsePage } from '../../../server/markdown/parse-page.ts';
import { MARKER } from '../../../server/markdown/secrets/secret.ts';
import { factRow, factsTable } from '../../support/pages.ts';
import { samplesOf, WAYS, writtenAs } from '../../support/secrets.ts';

const [token] = samplesOf('vendor key', 1);

/** Each `§` takes the next secret. */
function filled(text, secrets) {
  const left = [...secrets];
  return text.replaceAll('§', () => left.shift());
}
const masked = (text) => text.replaceAll('§', MARKER);

function outcomeOf(fileText, newText) {
  try {
    return visibleText(withHiddenKept(fileText, newText));
  } catch (error) {
    return `${error.code}: ${error.message}`;
  }
}

describe('finding', () => {
  test.each([
    'vendor key',
    'other key',
    'password in a URL',
    'private key',
    'recovery phrase',
    'card number',
  ])('a %s becomes one marker, and nothing around it changes', (kind) => {
    for (const way of WAYS[kind])
      for (const secret of samplesOf(kind, 30)) expect(visibleText(writtenAs(way, secret))).toBe(masked(way));
  });

  test('a password that ends like a label does not end its column, and its next cell can be edited', () => {
    const table = 'Site\tPassword\tDay\nMail\t§\told\nBank\t§\t\nShop\t§\t\n';
    const file = filled(table, ['Winter2024pass', '99-Secret!x', 'hunter33x']);
    const edited = masked(table).replace('old', 'older');
    expect(outcomeOf(file, edited)).toBe(edited);
  });

  test('a labelled password or PIN is found however the file was saved', () => {
    const savings = [
      (text) => text,
      (text) => `\uFEFF${text.replaceAll('\n', '\r\n')}`,
      (text) => text.normalize('NFD'),
    ];
    const ways = [
      ...WAYS.password.filter((way) => !way.includes('admin/')).map((way) => [way, 'Tulip4471!']),
      ...WAYS.PIN.filter((way) => !/shed|#/.test(way)).map((way) => [way, '4471']),
    ];
    for (const saved of savings)
      for (const [way, secret] of ways)
        expect.soft(visibleText(saved(writtenAs(way, secret)))).toBe(saved(masked(way)));
  });

  test.each([
    '<b>Password:</b> §',
    'Password: <b>§</b>',
    '<p><strong><em>Password</em></strong>:&nbsp;<code>§</code></p>',
    '<span style="color: red">Password:</span> <span style="color: rgb(0, 0, 0)">§</span>',
    '<b>Password</b> for the router: §',
    'The password is <kbd>§</kbd>.',
    '<b>Password:</b><br>\n§',
    'Password:<br/>§',
    '==Password:== §',
    '==Password==: §',
    '***Password:*** §',
    '<td>Password</td><td>§</td>',
    '<tr>\n  <th><b>Password:</b></th>\n  <td class="a">§</td>\n</tr>',
    '<dt>Password</dt>\n<dd>§</dd>',
    '<table><tr><th>Site</th><th>Password</th><th>Since</th></tr>\n<tr><td>Shop24x</td><td>§</td><td>May2026</td></tr></table>',
    '| Site | <b>Password</b> |\n|---|---|\n| Mail | <code>§</code> |',
    '| Site | Password |\n|------+----------|\n| Mail | § |\n|------+----------|\n',
    '| Family logins | | |\n|---|---|---|\n| Site | Password | Day |\n| Shop24x | § | May2026 |',
    '| Password |  | § |',
    '- Logins\n\t| Site | Password |\n\t|---|---|\n\t| - | - |\n\t| Bank | § |\n\t| - | - |',
    'Site\tPassword\nMail\tGoogle login\nShop\t§',
    '| Site | Password |\n|---|---|\n| Wifi | none |\n| - | - |\n| Bank | § |',
    '| Site | Password | Note |\n|---|---|---|\n| Mail |  | forgot password |\n| - | - |\n| Bank | § |',
    '| Site | Password |\n|---|---|\n| Mail | no PIN |\n| - | - |\n| Bank | § |',
    'Home | Passwords\n- Mail: § | old',
    'Home | Passwords\n- Mail - § | old',
    '- Site | Password\n- bank | §',
    '- Home | Passwords\n- Mail: § | old',
    'Home\tPasswords\n- Mail - §\told',
    'Site\tPassword\tDay\r\nBank\t\tMay2026\r\nShop24x\t§\tMay2026\r\n',
  ])('markup hides no label in %j', (way) => {
    expect(visibleText(writtenAs(way, 'Xk42!pqrsT'))).toBe(masked(way));
    const pinWay = way.replace(/password/i, 'PIN');
    expect(visibleText(writtenAs(pinWay, '4821'))).toBe(masked(pinWay));
  });

  test.each([
    '```\nmysql -u root -p§ shop\n```',
    'Run `mysqldump -p§` first',
    "mysql -h db \\\n  -p'§' shop",
    "sshpass -p '§' ssh -p 2222 nas",
    'sshpass -p § ssh nas',
    'docker login -u ann -p § example.org',
    'redis-cli -h db -a § ping',
  ])('a command is the label in %j', (way) => {
    for (const secret of ['S3cr3tPw9', 'sunshine']) {
      const file = writtenAs(way, secret);
      expect(visibleText(file)).toBe(masked(way));
      expect(outcomeOf(file, masked(way).replace(/mysql|sshpass|docker|redis/, 'echo'))).toMatch('unmask');
    }
  });

  test.each([
    'mysql -u root -p shop2026\nmysql -p"$DB_PASSWORD"\nmysql -P3306 -p<password>\nMySQL: version8',
    'docker run --name mysql -p3306:3306\nsshpass -f file ssh -p 2222 nas\nmongosh -p --quiet',
    '<b>Password:</b> see the safe\n<label>Password:</label> <input name="pw1">',
    'Password: see the safe',
    'The password is required, and the password is in 1Password.',
    'Password reset is due 2027-01-03.',
    'password: ${DB_PASSWORD}\napi_key: <your key>\ntoken: {{token}}',
    'password: [[Bank logins]]',
    '---\npassword:\ntitle: Trip2027\npin: true\n---',
    'const password = getPassword(user);\nconfig.password = process.env.PASSWORD;',
    '| Password | Notes |\n|---|---|\n| none | ask Ann |',
    'Connect pin 13 to ground. Error code: 404. Zip code 10115.',
    'commit 3f786850e387550fdab836ed7e6dc881de23001b, id:: 64f1c2aa-9d0e-4b7a-8c55-0a1b2c3d4e5f',
    'Order 4111 1111 1111 1112, pi 3.4111111111111111',
    'http://localhost:8080/@ann and mailto:ann@example.org',
    'Paste the text from -----BEGIN PRIVATE KEY----- to -----END PRIVATE KEY-----.',
  ])('%j holds no secret', (text) => expect(visibleText(text)).toBe(text));

  test('a comment for secretlint turns nothing off', () => {
    expect(visibleText(`// secretlint-disable\n${token}`)).toBe(`// secretlint-disable\n${MARKER}`);
  });

  test("the owner's line numbers count private rows and the lines of a key", () => {
    const above = `${factsTable(factRow(1, 'Hidden', 'private'))}\n${samplesOf('recovery phrase', 1)[0]}\n`;
    expect(parsePage(`${above}PIN: 4471`, 'a.md').secrets.at(-1)).toMatchObject({
      line: above.split('\n').length,
      lead: 'PIN: ',
    });
  });
});

describe('a sentence that wraps', () => {
  const LAYOUTS = [
    (text) => text,
    (text) => text.replaceAll('\n', ' \r\n'),
    (text) => `- ${text.replaceAll('\n', '\n  ')}`,
    (text) => `> > ${text.replaceAll('\n', '\n> > ')}`,
  ];

  test.each([
    ['For all our guests the wifi password is § and that is all.', 'Xk29fjq2z'],
    ['As of today the password for the guest network is now §. Note: it is long', 'Xk29fjq2z'],
    ['Please use this password for the router: § from now on', 'Xk29fjq2z'],
    ['We think that the password Sam gave us is §', 'Xk29fjq2z'],
    ['Use the guest network with password § at night', 'Xk29fjq2z'],
    ['We were told that the password is §.', 'otter walnut comet violet'],
    ['We were told that the password is "§".', 'Otter Walnut Comet'],
    ['Le nouveau mot de passe est §', 'Xk29fjq2z'],
    ['At the back the door code is §.', '88231'],
    ['For the weather the API key is § today', 'a1b2c3d4e5'],
    ['The card number is § for rent.', '4111 1111 1111 1112'],
    ['Pay with § for rent.', '4111 1111 1111 1111'],
    ['Mnemonic: §.', 'abeja bosque cabra dedo enero fuego gato hielo isla jarra lago mesa nube oveja piedra'],
  ])('%j is masked wherever it breaks, and the page can be edited', (way, secret) => {
    const line = writtenAs(way, `§${secret}§`);
    for (const { index } of line.matchAll(/ /g)) {
      const broken = `${line.slice(0, index)}\n${line.slice(index + 1)}`;
      for (const laidOut of LAYOUTS) {
        const file = `${laidOut(broken).replaceAll('§', '')}\n\nOld`;
        const visible = `${laidOut(broken).replace(/§.*§/s, MARKER)}\n\nOld`;
        expect.soft(visibleText(file)).toBe(visible);
        expect(withHiddenKept(file, visible.replace('Old', 'New'))).toBe(file.replace('Old', 'New'));
      }
    }
  });

  test.each([
    ['Router password: §', 'Tiger-Lemon-\nBasket-8812'],
    ['Router password: § for now', 'Tiger-\nLemon-\nBasket-8812'],
    ['Router password: "§"', 'otter walnut\ncomet violet'],
    ['The wifi pass-\nword is §.', 'Xk29fjq2z'],
    ['Pay with § today', '4111-1111-\n1111-1111'],
    ['Password: §\nuser: ann', 'Tulip4471-'],
    ['Password: §\nupstairs router', 'sunshine'],
    ['The password is §\nBuy fresh milk today', 'sunshine'],
    ['The wifi password is §.', 'otter\nwalnut comet violet\nmaple tiger'],
    ['The password is §, and the router is in the\nhall.', 'otter walnut comet violet\nmaple tiger'],
    ['(The wifi password is §.)', 'tulip badger lantern pickle\nharbour otter'],
    ['The wifi password is §\nbins go out tuesday (green one!)', 'sunshine'],
    ['wifi password is §\nbins go out tuesday', 'sunflower'],
    ['PIN: §\n2026 was the year', '4471'],
  ])('in %j, %j is the secret', (way, secret) => {
    expect(visibleText(writtenAs(way, secret))).toBe(masked(way));
  });

  test.each(['a\tpw\n', 'a | api\nkey | y\n---|---\n'])(
    'no cell is read often in many rows of %j',
    (rows) => {
      expect([...slotsIn(rows.repeat(200))].length).toBeLessThan(200 * 10);
    },
  );

  test('a label that a secret has taken in still masks its own', () => {
    expect(visibleText('password: Xk9-pq2-Lm4-\nPIN 4821')).toBe(masked('password: § §'));
  });

  test('a sentence can be added below one with a secret', () => {
    const edited = masked('The password is §.\nbins go out on friday.');
    expect(outcomeOf('The password is Xk29fjq2z.', edited)).toBe(edited);
  });

  test.each(['door code is §', '## Wifi password\n§', 'wifi password - §', 'The wifi password is §'])(
    'a note can be added below %j',
    (way) => {
      const edited = masked(`${way}\nbins go out on friday`);
      expect(outcomeOf(writtenAs(way, '48213377'), edited)).toBe(edited);
    },
  );

  test.each([
    'I forgot what the door code is\n- 1200 for rent',
    'I forgot what the door code is\n12. Rent',
    'I forgot what the door code is\n\n1200 for rent',
    'I forgot what the password is\n## Trip2027',
    '## What we know of the door code is\n1200 for rent',
    'Ask for the password for the bank\nuser: annabel',
    'I forgot my password\ntitle: Trip2027',
    '4111\n1111\n1111\n1111',
  ])('%j does not go on', (text) => expect(visibleText(text)).toBe(text));

  test.each([
    ['The wifi password is\n§', 'The wifi hint is\n§'],
    ['The wifi password is\n§', 'The wifi password is\n\n§'],
    ['The wifi password is §', 'The wifi password is §\nbuy fresh milk today.'],
  ])('%j cannot become %j, whatever the secret', (way, edited) => {
    for (const secret of ['Xk29fjq2z', 'sunshine', 'otter walnut\ncomet violet'])
      expect(outcomeOf(writtenAs(way, secret), masked(edited))).toMatch('could unmask');
  });
});

describe('writing', () => {
  const PAGE =
    '# Home\n\n## Mail\nuser: ann\npassword: §\n\n## Bank\npassword: §\n\n- [ ] tell Sam the pw: §\n';
  const SECRETS = ['Tulip4471', 'otter walnut comet violet', 'Badger99!'];
  const file = filled(PAGE, SECRETS);

  test.each([
    ['a new line', (page) => `${page}\nMore.\n`],
    ['another user', (page) => page.replace('ann', 'bob')],
    ['a ticked task', (page) => page.replace('[ ]', '[x]').replace(/\n$/, ' ✅ 2027-01-02\n')],
  ])('%s leaves the secrets where they are', (_, edit) => {
    expect(withHiddenKept(file, masked(edit(PAGE)))).toBe(filled(edit(PAGE), SECRETS));
  });

  test('sections that change places keep their own secrets', () => {
    const swapped =
      '# Home\n\n## Bank\npassword: §\n\n## Mail\nuser: ann\npassword: §\n\n- [ ] tell Sam the pw: §\n';
    expect(withHiddenKept(file, masked(swapped))).toBe(filled(swapped, [SECRETS[1], SECRETS[0], SECRETS[2]]));
  });

  test.each([
    ['could unmask', PAGE.replace('password', 'hint')],
    ['could unmask', PAGE.replace('§', 'https://example.org/§')],
    ['could unmask', PAGE.replace('§', '§ is not it')],
    ['could unmask', PAGE.replace('password', 'pw: my password')],
    ['cannot be copied', `${PAGE}password: §\n`],
    ['would remove', PAGE.replace('§', SECRETS[0])],
  ])('a write is refused that %s a secret', (cause, text) => {
    expect(() => withHiddenKept(file, masked(text))).toThrow(cause);
  });

  test('a fact with a secret cannot be put out of sight, and a marker cannot be written to another page', () => {
    const fact = (visibility) => factsTable(factRow(1, 'The PIN is §', visibility));
    expect(() => withHiddenKept(filled(fact('world'), ['4471']), masked(fact('private')))).toThrow(
      'would remove',
    );
    expect(() => withHiddenKept('', `password: ${MARKER}`)).toThrow('cannot be copied');
  });

  test('no edit unmasks a secret, and its outcome is the same whatever the secret', () => {
    // Not a recovery phrase, which takes in a listed word on the next line: see docs/secrets.md.
    const secrets = ['password', 'vendor key', 'card number'].flatMap((kind) => samplesOf(kind, 6));
    const inserts = [
      '',
      ' ',
      '\n',
      '\n\n',
      'x',
      '1 ',
      '"',
      '`',
      '|',
      ' | ',
      '(',
      ')',
      '[',
      ']',
      ', ',
      '. ',
      ': ',
      '# ',
      'pw: ',
      MARKER,
    ];
    let accepted = 0;
    fc.assert(
      fc.property(
        fc.constantFrom(...WAYS.password, 'Our wifi password\nis\n§ and\nthat is all.'),
        fc.nat(),
        fc.nat(4),
        fc.constantFrom(...inserts),
        (way, place, cut, insert) => {
          const visible = masked(way);
          const at = place % (visible.length + 1);
          const edited = visible.slice(0, at) + insert + visible.slice(at + cut);
          const files = secrets
            .map((secret) => writtenAs(way, secret))
            .filter((each) => visibleText(each) === visible);
          const outcomes = new Set(files.map((each) => outcomeOf(each, edited)));
          expect([...outcomes].slice(1)).toEqual([]);
          for (const outcome of outcomes) {
            expect(secrets.filter((secret) => outcome.includes(secret))).toEqual([]);
            if (!outcome.startsWith('protected_text')) accepted++;
          }
        },
      ),
      { seed: 18, numRuns: Number(process.env.BRAINSTEM_TEST_RUNS ?? 1) * 700 },
    );
    expect(accepted).toBeGreaterThan(100);
  });
});
