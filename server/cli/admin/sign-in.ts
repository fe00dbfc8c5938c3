import { type Command, Option } from 'commander';
import type { Person, SignInSettings } from '../../contract/calls/consent.ts';
import { AppError } from '../../contract/errors.ts';
import type { Profile } from '../../contract/grant.ts';
import type { OwnerClient } from '../../contract/owner-client.ts';
import { onRun, subcommand, wholeNumber } from '../command.ts';
import { type Target, withOwner } from '../connect.ts';
import { fields, print, table, when } from '../output.ts';
import { readSecretFile } from '../secret-file.ts';
import { profileOption } from './grant-flags.ts';

interface SignInOptions extends Target {
  issuer?: string;
  clientId?: string;
  secretFile?: string;
  hostedHours?: number;
  off?: boolean;
}

async function configure(owner: OwnerClient, { issuer, clientId, secretFile }: SignInOptions): Promise<void> {
  if (clientId === undefined || secretFile === undefined) {
    throw new AppError(
      'usage',
      'A provider needs both --client-id and --secret-file.',
      'Give the id of your OAuth client there, and a file that holds its secret.',
    );
  }
  const secret = await readSecretFile(secretFile).catch((cause: unknown) => {
    throw new AppError('bad_secret_file', `${secretFile} cannot be read.`, 'Check the path.', { cause });
  });
  const { addresses } = await owner.call('settings.get');
  await owner.call('signIn.configure', {
    issuer: issuer ?? addresses.googleIssuer,
    clientId,
    clientSecret: secret,
  });
}

function signInInWords({ provider, redirectUri, hostedUntil }: SignInSettings): string {
  return fields({
    Provider: provider?.issuer ?? 'off',
    'Client id': provider?.clientId,
    'Redirect URI to register there': redirectUri,
    'For hosted apps such as ChatGPT': hostedUntil === null ? 'off' : `until ${when(hostedUntil)}`,
  });
}

async function signIn(options: SignInOptions): Promise<void> {
  const settings = await withOwner(options, async (owner) => {
    if (options.off) await owner.call('signIn.configure', null);
    else if (options.issuer ?? options.clientId ?? options.secretFile) await configure(owner, options);
    if (options.hostedHours !== undefined)
      await owner.call('signIn.allowHosted', { hours: options.hostedHours });
    return owner.call('signIn.get');
  });
  print(options, settings, () => signInInWords(settings));
}

/** Makes a change, if any, and shows the list as it then is. */
async function showPeople(options: Target, change?: (owner: OwnerClient) => Promise<unknown>): Promise<void> {
  const people: Person[] = await withOwner(options, async (owner) => {
    await change?.(owner);
    return owner.call('people.list');
  });
  const rows = people.map(({ email, profile, isOwner, hasSignedIn }) => ({
    email,
    profile,
    owner: isOwner ? 'yes' : 'no',
    'signed in': hasSignedIn ? 'yes' : 'no',
  }));
  print(options, people, () =>
    table(rows, 'Nobody may sign in. Add someone with: brainstem mcp admin people add EMAIL'),
  );
}

export function addSignIn(admin: Command): void {
  onRun(
    subcommand(
      admin,
      'sign-in',
      'Show or set the provider for approving away from the desk',
      'mcp admin sign-in --client-id ID --secret-file secret.txt',
    )
      .option('--issuer <url>', 'an OpenID Connect provider (default: Google)')
      .option('--client-id <id>', 'your OAuth client at the provider')
      .option('--secret-file <path>', "a file that holds that client's secret")
      .option(
        '--hosted-hours <n>',
        'offer it to hosted apps such as ChatGPT for this long; 0 stops',
        wholeNumber(0, 720),
      )
      .addOption(
        new Option('--off', 'turn sign-in off').conflicts([
          'issuer',
          'clientId',
          'secretFile',
          'hostedHours',
        ]),
      ),
    signIn,
  );

  const people = subcommand(admin, 'people', 'List who may sign in', 'mcp admin people');
  onRun(people, (options: Target) => showPeople(options));
  onRun(
    subcommand(
      people,
      'add <email>',
      'Let a person sign in; with a flag, it replaces what a listed person gets',
      'mcp admin people add me@example.com --owner --profile memory-writer',
    )
      .addOption(profileOption('the most that they get (default: whoami alone)'))
      .option('--owner', 'this is you'),
    (options: Target & { profile?: Profile; owner?: boolean }, email: string) =>
      showPeople(options, (owner) =>
        owner.call(options.profile || options.owner ? 'people.put' : 'people.add', {
          email,
          profile: options.profile ?? null,
          isOwner: options.owner ?? false,
        }),
      ),
  );
  onRun(
    subcommand(
      people,
      'remove <email>',
      'Remove a person, and end their connections',
      'mcp admin people remove me@example.com',
    ),
    (options: Target, email: string) =>
      showPeople(options, (owner) => owner.call('people.remove', { email })),
  );
}
