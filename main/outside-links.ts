import { shell } from 'electron';
import { AppError } from '../server/contract/errors.ts';
import { PROVIDERS } from '../server/tunnel/providers/index.ts';

// Whole hosts, since some of these companies give a subdomain to anyone. Links also come from tunnel output.
const HOSTS = new Set([
  'chatgpt.com',
  'developers.openai.com',
  'help.openai.com',
  'platform.openai.com',
  'claude.ai',
  'code.claude.com',
  'support.claude.com',
  'cursor.com',
  'code.visualstudio.com',
  'accounts.google.com',
  'myaccount.google.com',
  'console.cloud.google.com',
  'github.com',
  ...PROVIDERS.flatMap(({ program }) => program?.linkHosts ?? []),
]);

/** Opens an https link to a service that Brainstem works with in the owner's browser. */
export async function openLink(link: string): Promise<void> {
  const url = URL.parse(link);
  if (url?.protocol !== 'https:' || !HOSTS.has(url.host) || url.username || url.password)
    throw new AppError(
      'link_refused',
      'Brainstem opens links only to the services that it works with.',
      'If you trust this link, copy it into your browser.',
    );
  await shell.openExternal(url.href);
}
