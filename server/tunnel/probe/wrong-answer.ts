import { errorCode } from '../../platform/files.ts';
import { localOrigin, type State } from '../../state/schema.ts';
import { findProvider, PROVIDERS } from '../providers/index.ts';
import { own } from '../providers/own.ts';
import { type Setback, unreachable } from '../setback.ts';
import type { Answer } from './public-request.ts';

function deadPath({ exposure: { mode } }: State, detail: string): Setback {
  const remedy = (findProvider(mode) ?? own).deadPathRemedy;
  return unreachable('path_dead', `The public URL does not answer (${detail}).`, remedy);
}

/** Why no HTTP answer came. */
export function explainNoAnswer(state: State, error: unknown): Setback {
  const code = errorCode(error) ?? 'no connection';
  if (!/CERT|SIGNATURE|ISSUER/.test(code)) return deadPath(state, code === 'ABORT_ERR' ? 'timed out' : code);
  return unreachable(
    'bad_certificate',
    `The public URL’s certificate is not valid (${code}).`,
    'Clients need a current certificate for this exact name from a public authority, sent with its full chain.',
  );
}

/** Why the answer that came is not ours. */
export function explainWrongAnswer(state: State, { status, headers }: Answer): Setback {
  // The owner's own URL may be a tunnel that they run by hand, so every provider is asked.
  const fromEdge = PROVIDERS.map((provider) => provider.explainEdge?.(headers)).find(Boolean);
  if (fromEdge) return fromEdge;
  const forward = `Make the tunnel or proxy forward every path to ${localOrigin(state)}, and keep the Host header.`;
  if (status >= 502 && status <= 504) {
    return unreachable(
      'listener_unreached',
      `The tunnel or proxy cannot reach Brainstem (HTTP ${status}).`,
      forward,
    );
  }
  if (status > 504) return deadPath(state, `HTTP ${status}`);
  if (status === 401 || status === 403 || (status >= 300 && status < 400)) {
    return unreachable(
      'filtered',
      `A login page, redirect or filter stands in front of Brainstem (HTTP ${status}).`,
      `Turn off access rules and bot protection for this host name; Brainstem signs clients in itself. ${forward}`,
    );
  }
  return unreachable(
    'wrong_server',
    `Something other than this Brainstem answers at the public URL (HTTP ${status}).`,
    forward,
  );
}
