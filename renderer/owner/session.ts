import { AppError } from '../../server/contract/errors.ts';
import { createOwnerClient, type OwnerClient, redeemLoginCode } from '../../server/contract/owner-client.ts';
import { desktop } from '../desktop.ts';
import { isAtCitation, returnToPlace, shareToken, tokenOfOtherTab } from './citation-tab.ts';

const TOKEN_KEY = 'owner-token';
const NEW_LINK =
  'Run `brainstem mcp admin login-link` on the computer that runs Brainstem, and open the link it prints.';

export function loginCode(): string | null {
  return new URLSearchParams(location.hash.slice(1)).get('login');
}

async function redeem(code: string): Promise<string> {
  history.replaceState(null, '', location.pathname);
  try {
    return await redeemLoginCode(location.origin, code);
  } catch (cause) {
    if (cause instanceof AppError && cause.code === 'not_running') throw cause;
    const message = 'This link has expired or was already used.';
    throw new AppError('signed_out', message, `A link works once, for five minutes. ${NEW_LINK}`, { cause });
  }
}

async function browserToken(): Promise<string> {
  const code = loginCode();
  if (code) {
    sessionStorage.setItem(TOKEN_KEY, await redeem(code));
    returnToPlace();
  }
  const token = sessionStorage.getItem(TOKEN_KEY) ?? (isAtCitation() ? await tokenOfOtherTab() : null);
  if (!token) throw new AppError('signed_out', 'This page needs a login link.', NEW_LINK);
  sessionStorage.setItem(TOKEN_KEY, token);
  shareToken(token);
  return token;
}

let signedIn: Promise<OwnerClient> | undefined;

/** Signs in on first use: with the desktop's credential, else with the login link's code. */
export function session(): Promise<OwnerClient> {
  signedIn ??= (desktop?.credential() ?? browserToken()).then((token) =>
    createOwnerClient(location.origin, token),
  );
  return signedIn;
}
