import type { Checkup, exposureCalls } from '../../contract/calls/exposure.ts';
import type { Handlers } from '../../contract/owner-calls.ts';
import { listProviders } from '../../tunnel/programs.ts';
import { urlWarnings } from '../../tunnel/url-warnings.ts';
import { followAttempts } from '../doctor/attempts.ts';
import { runChecks } from '../doctor/checks.ts';
import { diagnostics } from '../doctor/diagnostics.ts';
import type { Parts } from '../parts.ts';

export function exposureHandlers(parts: Parts): Handlers<typeof exposureCalls> {
  const { context, tunnel, audit } = parts;
  const attempts = followAttempts(parts);

  async function checkUp(): Promise<Checkup> {
    const checks = await runChecks(parts);
    return { ok: checks.every(({ status }) => status !== 'failed'), checks, attempts: attempts() };
  }

  return {
    'exposure.status': () => tunnel.status(),
    'exposure.programs': () => listProviders(context),
    'exposure.warnings': (choice) => urlWarnings(context, choice),
    async 'exposure.start'(choice) {
      await tunnel.start(choice);
      return tunnel.status();
    },
    async 'exposure.stop'() {
      await tunnel.stop();
      return tunnel.status();
    },
    async 'exposure.pause'({ paused }) {
      const changes = context.store.state.exposure.paused !== paused;
      await context.store.update(({ exposure }) => (exposure.paused = paused));
      if (changes)
        audit.record({ event: paused ? 'pause' : 'resume', outcome: 'ok', clientName: 'All apps' });
      return tunnel.status();
    },
    'exposure.dismissUrlChange': () => context.store.update(({ exposure }) => (exposure.formerOrigin = null)),

    'doctor.run': checkUp,
    'doctor.attempts': attempts,
    'doctor.diagnostics': async () => diagnostics(parts, await checkUp()),
  };
}
