import { AppError } from '../contract/errors.ts';

export const RECONNECT = 'The owner can connect it again in Brainstem, under Settings > Advanced > Accounts.';

export function loginExpired(service: string): AppError {
  return new AppError('account_expired', `The ${service} login has expired or was revoked.`, RECONNECT);
}

/** Both providers also say 403 for a rate limit. */
function isRateLimit({ status, headers }: Response, text: string): boolean {
  if (status !== 403) return status === 429;
  return (
    headers.has('retry-after') ||
    headers.get('x-ratelimit-remaining') === '0' ||
    /rate ?limit|dailyLimit|quotaExceeded/i.test(text)
  );
}

function whenToRetry(headers: Headers): string {
  const seconds = Number(headers.get('retry-after'));
  if (seconds > 0) return `Try again in ${seconds} seconds.`;
  const reset = new Date(Number(headers.get('x-ratelimit-reset')) * 1000);
  return headers.get('x-ratelimit-remaining') === '0' && reset.getTime() > 0
    ? `Try again after ${reset.toISOString()}.`
    : 'Try again in a minute.';
}

/** What GitHub's text says when it refuses a search, with our own words for the cause and the remedy. */
const SEARCH_REFUSALS: [RegExp, string, string][] = [
  [
    /cannot be searched/,
    'A user or repository in the query does not exist, or this token cannot see it.',
    "Check its name. A fine-grained token sees only one owner's private repositories.",
  ],
  [
    /must include 'is:issue'/,
    'GitHub searches either issues or pull requests.',
    'Add is:issue or is:pull-request to the query.',
  ],
  [/longer than 256/, 'The words of the query are longer than 256 characters.', 'Use fewer words.'],
  [/more than five/i, 'The query has more than five of AND, OR and NOT.', 'Split it into several searches.'],
  [/first 1000 search results/, 'GitHub gives only the first 1,000 results.', 'Narrow the query.'],
];

/** Names a failure in our own words. The provider's text can echo the query, so none of it is passed on. */
export function upstreamError(service: string, response: Response, text: string): AppError {
  const { status, headers } = response;
  if (isRateLimit(response, text))
    return new AppError(
      'account_rate_limited',
      `${service}'s rate limit has been reached.`,
      whenToRetry(headers),
    );
  if (status === 401) return loginExpired(service);
  if (status === 403) {
    return /accessNotConfigured|SERVICE_DISABLED/.test(text)
      ? new AppError(
          'account_forbidden',
          `The ${service} API is not enabled.`,
          "The owner can enable it in the Google Cloud project of Brainstem's OAuth client.",
        )
      : new AppError(
          'account_forbidden',
          `${service} does not let this login read that.`,
          `${RECONNECT} It needs read access to this.`,
        );
  }
  if (status === 404 || status === 410)
    return new AppError(
      'not_found',
      `${service} has no such item, or this login cannot see it.`,
      service === 'GitHub'
        ? 'Check the repository and the number. An issue is read with github_issue.'
        : 'Use an id from a search result.',
    );
  if (status === 400 && /Mail service not enabled/i.test(text))
    return new AppError('account_forbidden', 'This Google account has no Gmail mailbox.', RECONNECT);
  const refusal = status === 422 && SEARCH_REFUSALS.find(([said]) => said.test(text));
  if (refusal) return new AppError('invalid_params', refusal[1], refusal[2]);
  if (status === 400 || status === 422)
    return new AppError(
      'invalid_params',
      `${service} refused the request as invalid.`,
      'Check the search syntax and the ids.',
    );
  return new AppError(
    'unavailable',
    `${service} gave no usable answer (HTTP ${status}).`,
    'Try again in a minute.',
  );
}
