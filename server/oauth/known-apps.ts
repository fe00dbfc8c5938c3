import { distance } from 'fastest-levenshtein';

interface KnownApp {
  name: string;
  callback: RegExp;
  /** Its client metadata documents, which may be fetched without waiting for the owner. */
  document?: RegExp;
}

const KNOWN_APPS: KnownApp[] = [
  {
    name: 'ChatGPT',
    callback:
      /^https:\/\/chatgpt\.com\/(?:connector_platform_oauth_redirect|connector\/oauth\/[\w-]{1,100})$/,
    document: /^https:\/\/chatgpt\.com\/oauth\/(?:[\w-]{1,100}\/){0,2}client\.json$/,
  },
  {
    name: 'Claude',
    callback: /^https:\/\/claude\.ai\/api\/mcp\/auth_callback$/,
    document: /^https:\/\/claude\.ai\/oauth\/[\w-]{1,100}(?:\/confidential_client)?$/,
  },
  {
    name: 'VS Code',
    callback: /^https:\/\/(?:insiders\.)?vscode\.dev\/redirect$/,
    document: /^https:\/\/(?:insiders\.)?vscode\.dev\/oauth\/client-metadata\.json$/,
  },
  {
    name: 'Cursor',
    callback:
      /^(?:cursor:\/\/anysphere\.cursor-mcp|https:\/\/www\.cursor\.com\/agents\/mcp)\/oauth\/callback$/,
  },
];

/** The app whose callback has exactly this shape. */
export function appOfCallback(uri: string): string | null {
  return KNOWN_APPS.find(({ callback }) => callback.test(uri))?.name ?? null;
}

const FIXED_CALLBACKS = [
  'https://chatgpt.com/connector_platform_oauth_redirect',
  'https://claude.ai/api/mcp/auth_callback',
  'https://vscode.dev/redirect',
  'https://insiders.vscode.dev/redirect',
  'cursor://anysphere.cursor-mcp/oauth/callback',
  'https://www.cursor.com/agents/mcp/oauth/callback',
];
const MOST_SLIPS = 3;

/** The known callback that a URI is a few slips of the keyboard away from, if it is not one itself. */
export function callbackMeant(uri: string): string | null {
  if (appOfCallback(uri) || uri.length > 200) return null;
  const withItsId = `https://chatgpt.com/connector/oauth/${uri.replace(/\/$/, '').split('/').at(-1)}`;
  const slipsFrom = (known: string): number => distance(known.toLowerCase(), uri.toLowerCase());
  const near = [...FIXED_CALLBACKS, withItsId].filter(
    (known) => appOfCallback(known) && slipsFrom(known) <= MOST_SLIPS,
  );
  return near[0] ?? null;
}

export function isKnownDocument(url: string): boolean {
  return KNOWN_APPS.some(({ document }) => document?.test(url));
}

const claudeDocument = (path: string, name: string, redirects: string[]): [string, object] => [
  `https://claude.ai/oauth/${path}`,
  {
    client_id: `https://claude.ai/oauth/${path}`,
    client_name: name,
    redirect_uris: redirects,
    grant_types: ['authorization_code', 'refresh_token'],
    token_endpoint_auth_method: 'none',
  },
];

/** What Claude's documents say. claude.ai answers 403 to some data centres, where a first sign-in would fail. */
export const DOCUMENT_COPIES = new Map([
  claudeDocument('mcp-oauth-client-metadata', 'Claude', ['https://claude.ai/api/mcp/auth_callback']),
  claudeDocument('claude-code-client-metadata', 'Claude Code', [
    'http://localhost/callback',
    'http://127.0.0.1/callback',
  ]),
]);
