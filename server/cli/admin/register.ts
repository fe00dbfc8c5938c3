import { type FileHandle, open, rm } from 'node:fs/promises';
import { resolve } from 'node:path';
import { type Command, Option } from 'commander';
import { defaultGrant } from '../../access/edit-grant.ts';
import { AuthMethod, type Client, type GrantType } from '../../contract/calls/clients.ts';
import { AppError } from '../../contract/errors.ts';
import { errorCode } from '../../platform/files.ts';
import { commaList, onRun, repeated, subcommand } from '../command.ts';
import { type Target, withOwner } from '../connect.ts';
import { print, tell } from '../output.ts';
import { clientInWords } from './clients.ts';
import { grantEditOf } from './grant-edit.ts';
import { type GrantFlags, withGrantFlags } from './grant-flags.ts';

const ByHandMethod = AuthMethod.exclude(['private_key_jwt']);

interface Options extends Target, GrantFlags {
  redirectUri?: string[];
  tokenEndpointAuthMethod?: (typeof ByHandMethod.options)[number];
  grantTypes?: GrantType[];
  secretFile?: string;
  dryRun?: boolean;
}

/** Made before the client is, so that a secret never exists with nowhere to go. */
async function createSecretFile(path: string | undefined): Promise<FileHandle> {
  if (path === undefined)
    throw new AppError(
      'usage',
      'This client has a secret, which is only ever written to a file.',
      'Add --secret-file PATH.',
    );
  return open(path, 'wx', 0o600).catch((cause: unknown) => {
    const why = errorCode(cause) === 'EEXIST' ? 'already exists' : `cannot be created (${errorCode(cause)})`;
    throw new AppError(
      'bad_secret_file',
      `${path} ${why}. Nothing was registered.`,
      'Give --secret-file a new path in a folder that exists.',
      { cause },
    );
  });
}

async function register(options: Options, name: string): Promise<void> {
  const { redirectUri: redirectUris, grantTypes, dryRun = false } = options;
  const isMachine = grantTypes?.includes('client_credentials') ?? false;
  const authMethod = options.tokenEndpointAuthMethod ?? (isMachine ? 'client_secret_post' : 'none');

  const client = await withOwner(options, async (owner): Promise<Client & { secret_file?: string }> => {
    const base = { ...defaultGrant((await owner.call('sources.list')).map(({ id }) => id)), ask: !isMachine };
    const grant = await grantEditOf(options, owner, [base]);
    for (const pasted of redirectUris ?? []) {
      const { meant } = await owner.call('clients.checkRedirect', { pasted });
      if (meant) tell(`Did you mean ${meant}? Sign-ins fail unless the redirect URI is exactly the app's.`);
    }
    const request = { name, redirectUris, authMethod, grantTypes, grant };
    if (dryRun || authMethod === 'none') return owner.call('clients.register', { ...request, dryRun });
    const file = await createSecretFile(options.secretFile);
    const path = resolve(options.secretFile ?? '');
    try {
      const { client_secret: secret, ...registered } = await owner.call('clients.register', request);
      await file.writeFile(`${secret}\n`);
      return { ...registered, secret_file: path };
    } catch (error) {
      await rm(path);
      throw error;
    } finally {
      await file.close();
    }
  });

  if (authMethod === 'none' && options.secretFile !== undefined)
    tell(
      '--secret-file was not used: a client has a secret only with a --token-endpoint-auth-method that needs one.',
    );
  if (redirectUris && !client.grant_types.includes('authorization_code'))
    tell('No app can sign in at this --redirect-uri: that needs authorization_code among the --grant-types.');

  const next = dryRun
    ? 'Nothing was saved. Repeat without --dry-run to register it.'
    : client.secret_file
      ? `Its secret is in ${client.secret_file}, and cannot be shown again.`
      : `For the next steps, run: brainstem mcp admin setup ${client.client_id}`;
  print(options, dryRun ? { ...client, dry_run: true } : client, () => `${clientInWords(client)}\n\n${next}`);
}

export function addRegister(admin: Command): void {
  const command = subcommand(
    admin,
    'register <name>',
    "Register a client by hand; by default public, as inbox-writer, on today's sources",
    'mcp admin register ChatGPT --redirect-uri https://chatgpt.com/connector_platform_oauth_redirect',
  )
    .option('--redirect-uri <uri>', 'exactly as the client shows it', repeated)
    .addOption(
      new Option('--token-endpoint-auth-method <method>', 'none, unless it is a machine client').choices(
        ByHandMethod.options,
      ),
    )
    .option('--grant-types <list>', 'authorization_code and refresh_token, or client_credentials', commaList)
    .option('--secret-file <path>', 'a new file for the secret of a confidential client')
    .option('--dry-run', 'check and show it, and save nothing');
  onRun(withGrantFlags(command), register);
}
