import type { IncomingHttpHeaders } from 'node:http';
import { randomToken } from '../../platform/files.ts';
import type { Context } from '../../state/context.ts';
import { publicOrigin } from '../../state/schema.ts';
import { findProvider } from '../providers/index.ts';
import { type Setback, SetbackError } from '../setback.ts';
import { publicAddresses } from './public-dns.ts';
import { type Answer, askPublicly, type Question, type Route } from './public-request.ts';
import { explainNoAnswer, explainWrongAnswer } from './wrong-answer.ts';

const NONCE_HEADER = 'brainstem-probe';
const PROOF_HEADER = 'brainstem-proof';

/** How far a probe got: through public DNS, then TLS, then to an answer that only we could give. */
export type Finding =
  | { route: Route; setback?: never }
  | { stoppedAt: 'dns' | 'tls' | 'answer'; setback: Setback };

export interface Probe {
  run(signal: AbortSignal): Promise<Finding>;
  /** Sends a request that `answer` will know for our own. */
  ask(
    route: Route,
    question: Question,
  ): Promise<Answer & { proved: boolean; arrivedWith: IncomingHttpHeaders }>;
  /** The proof for a request of ours that is in flight; undefined for any other. */
  answer(headers: IncomingHttpHeaders): string | undefined;
}

export function createProbe(context: Context): Probe {
  // The proof is not the nonce, so a server that echoes headers cannot pass for us.
  const inFlight = new Map<string, { proof: string; arrivedWith: IncomingHttpHeaders }>();

  const ask: Probe['ask'] = async (route, question) => {
    const nonce = randomToken();
    const sent = { proof: randomToken(), arrivedWith: {} };
    inFlight.set(nonce, sent);
    const headers = { ...question.headers, [NONCE_HEADER]: nonce };
    const answer = await askPublicly(route, { ...question, headers }).finally(() => inFlight.delete(nonce));
    return {
      ...answer,
      proved: answer.headers[PROOF_HEADER] === sent.proof,
      arrivedWith: sent.arrivedWith,
    };
  };

  return {
    ask,
    async run(signal) {
      const { state } = context.store;
      const origin = publicOrigin(state);
      try {
        const addresses = await publicAddresses(context, new URL(origin).hostname, signal);
        const route = { origin, addresses, env: context.env };
        const answer = await ask(route, { path: '/health', signal });
        if (!answer.proved) return { stoppedAt: 'answer', setback: explainWrongAnswer(state, answer) };
        const doubt = findProvider(state.exposure.mode)?.doubtProbe?.(answer.arrivedWith);
        return doubt ? { stoppedAt: 'answer', setback: doubt } : { route };
      } catch (error) {
        return error instanceof SetbackError
          ? { stoppedAt: 'dns', setback: error.setback }
          : { stoppedAt: 'tls', setback: explainNoAnswer(state, error) };
      }
    },
    answer(headers) {
      const sent = inFlight.get(String(headers[NONCE_HEADER]));
      if (sent) sent.arrivedWith = headers;
      return sent?.proof;
    },
  };
}
