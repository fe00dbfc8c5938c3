const RECONNECT = 'Connect again from the app.';
const START_AGAIN = 'Start the connection again in the app you are connecting.';
const REPORT = 'Update that app, or report this to its maker.';
const OPEN = 'In Brainstem choose "Connect an app", or run `brainstem mcp admin open`.';
const CHECK_PROVIDER = 'Check the sign-in settings in Brainstem, and try again.';

/** Each way the public listener refuses. Clients are sent these words too, so they stay in ASCII. */
export const OAUTH_EXPLANATIONS = {
  // Any request
  host_not_allowed: {
    message: 'The request named a host that is not the public URL.',
    remedy: 'Use the MCP URL that Brainstem shows. A proxy must pass the Host header on unchanged.',
  },
  origin_not_allowed: {
    message: 'The request came from a web page that may not call this server.',
    remedy: 'If you trust that page, add its origin to the allowed origins in Settings.',
  },
  route_unknown: { message: 'There is nothing at this address.', remedy: 'The MCP URL ends in /mcp.' },
  method_not_allowed: { message: 'This address does not take that HTTP method.', remedy: REPORT },
  body_too_large: { message: 'The request is too large.', remedy: 'Send less at once.' },
  request_malformed: { message: 'The request is not well formed.', remedy: REPORT },
  rate_limited: {
    message: 'Too many requests came from one address without a valid token.',
    remedy: 'Wait a few seconds and try again.',
  },
  too_many_calls: {
    message: 'The connection has too many calls in flight.',
    remedy: 'Wait for some to finish.',
  },
  not_exposed: {
    message: 'Brainstem is not exposed.',
    remedy: 'Choose "Expose my brain" under Home, or run `brainstem mcp expose` with your tunnel.',
  },
  server_paused: {
    message: 'Brainstem is paused.',
    remedy: 'Choose Resume under Home or in the tray menu, or run `brainstem mcp expose --resume`.',
  },
  connection_paused: { message: 'This connection is paused.', remedy: 'Resume it under Connections.' },
  server_failed: {
    message: 'Brainstem could not finish the request.',
    remedy: 'Check that the disk has free space, and try again.',
  },

  // Registration
  registration_closed: { message: 'Brainstem is not accepting new apps right now.', remedy: OPEN },
  metadata_invalid: { message: 'The app described itself in a way that cannot be used.', remedy: REPORT },
  scope_too_wide: {
    message: 'An app that registers itself may ask for at most the scopes read and write.',
    remedy: 'Ask for read and write. The owner can give more afterwards.',
  },
  redirect_invalid: { message: 'The redirect URI is not allowed.', remedy: REPORT },
  document_unavailable: {
    message: 'The document in which the app describes itself could not be fetched.',
    remedy: 'Check that this computer is online and try again, or register the app by hand.',
  },

  // Client authentication
  client_unknown: {
    message: 'No app is registered with this client id.',
    remedy: 'Check the client id, or remove the connector in the app and add it again.',
  },
  client_secret_wrong: {
    message: 'The client secret is wrong.',
    remedy: 'Enter the secret again. If it is lost, register the app anew.',
  },
  auth_method_wrong: {
    message: 'The app did not authenticate in the way it was registered.',
    remedy: 'Register it with the authentication method that it uses.',
  },
  assertion_invalid: {
    message: 'The signed assertion of the app did not check out.',
    remedy: 'Check the clock of this computer, and try again.',
  },
  assertion_reused: { message: 'The signed assertion of the app was used before.', remedy: REPORT },
  client_revoked: { message: 'The owner revoked this client.', remedy: 'Register a new one.' },

  // Authorization and consent
  redirect_mismatch: {
    message: 'The redirect URI is not one that is registered for this app.',
    remedy: 'Open the app under Connections in Brainstem to compare the two.',
  },
  response_type_unsupported: { message: 'Only the response type code is served.', remedy: REPORT },
  pkce_required: { message: 'The app must use PKCE with the method S256.', remedy: REPORT },
  resource_wrong: {
    message: 'The app asked for a resource that is not served here.',
    remedy: 'Set the MCP URL in the app to the one that Brainstem shows.',
  },
  consent_denied: { message: 'The request was declined.', remedy: `If that was a mistake: ${START_AGAIN}` },
  request_expired: {
    message: 'This request has expired, or Brainstem was restarted.',
    remedy: START_AGAIN,
  },
  request_finished: { message: 'This request was already finished.', remedy: 'You can close this tab.' },
  browser_mismatch: {
    message: 'This request was started in another browser, or cookies are blocked.',
    remedy: `Allow cookies for this site. ${START_AGAIN}`,
  },
  form_forged: {
    message: 'The form did not come from the page that Brainstem showed in this browser.',
    remedy: 'Go back, reload the page and try again.',
  },
  consent_code_wrong: {
    message: 'No waiting request has that code.',
    remedy: 'Type the six digits that the browser shows. A request lasts ten minutes.',
  },
  confirmation_needed: {
    message: 'This request was not just started from Brainstem, so it needs a confirmation.',
    remedy: 'Confirm that you started it yourself, or decline it.',
  },
  link_expired: {
    message: 'This link has expired or was already used.',
    remedy: 'Make a new one with `brainstem mcp admin login-link --oauth-request ID`.',
  },

  // Sign-in away from the desk
  sign_in_unavailable: {
    message: 'Sign-in is not offered for this request.',
    remedy: 'Approve it in Brainstem with its code.',
  },
  provider_unreachable: { message: 'The sign-in provider did not answer.', remedy: CHECK_PROVIDER },
  provider_refused: { message: 'The sign-in provider refused the sign-in.', remedy: CHECK_PROVIDER },
  id_token_invalid: {
    message: 'The answer of the sign-in provider did not check out.',
    remedy: `Check the clock of this computer. ${CHECK_PROVIDER}`,
  },
  email_unverified: {
    message: 'The sign-in provider does not vouch for that email address.',
    remedy: 'Sign in with a verified address. With Google, use a Gmail or Workspace account.',
  },
  person_unknown: {
    message: 'That account may not sign in here.',
    remedy: 'The owner can list its email address under People.',
  },
  identity_changed: {
    message: 'That email address now belongs to another account than at its first sign-in.',
    remedy: 'If that is expected, the owner can remove the person and list them again.',
  },

  // Tokens
  grant_type_unsupported: { message: 'That grant type is not served.', remedy: REPORT },
  grant_type_not_registered: {
    message: 'The app used a grant type that it is not registered for.',
    remedy: 'Register it with the grant types that it uses. ChatGPT needs authorization_code.',
  },
  code_invalid: { message: 'The authorization code is unknown or has expired.', remedy: START_AGAIN },
  code_mismatch: {
    message: 'The authorization code was issued to another client or redirect URI.',
    remedy: START_AGAIN,
  },
  verifier_wrong: { message: 'The PKCE verifier does not match the challenge.', remedy: START_AGAIN },
  code_reused: {
    message: 'An authorization code was used twice, so its connection was ended.',
    remedy: RECONNECT,
  },
  refresh_reused: {
    message: 'An old refresh token was used again, so its connection was ended.',
    remedy: RECONNECT,
  },
  token_missing: {
    message: 'The request had no token.',
    remedy: 'None is needed if the app goes on to sign in: this is how a connection starts.',
  },
  token_invalid: { message: 'The token was not issued by this server to this client.', remedy: RECONNECT },
  token_expired: { message: 'The access token has expired.', remedy: 'The app should refresh it by itself.' },
  connection_revoked: { message: 'The connection was revoked.', remedy: RECONNECT },
  connection_ended: {
    message: 'The connection has reached its end date.',
    remedy: 'Extend it under Connections, or connect again from the app.',
  },
  url_changed: {
    message: 'The token is bound to a different resource: the public URL has changed.',
    remedy: 'Set the MCP URL in the app to the one that Brainstem shows, and connect again.',
  },
} as const;

export type OAuthReason = keyof typeof OAUTH_EXPLANATIONS;
