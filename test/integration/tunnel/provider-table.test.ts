import { expect, onTestFinished, test } from 'vitest';
import { PROVIDERS } from '../../../server/tunnel/providers/index.ts';
import { startTunnelApp } from '../../support/tunnels/app.ts';
import { forward } from '../../support/tunnels/internet.ts';

const burrow = {
  mode: 'burrow',
  label: 'Burrow',
  summary: 'A provider that only this test has.',
  token: { label: 'Key', hint: 'Any will do.', variable: 'BURROW_KEY' },
  program: {
    name: 'Burrow',
    command: 'brainstem-test-burrow',
    usage: 'use Burrow',
    installLink: 'https://example.com',
    linkHosts: [],
    prepare: async ({ target, token }) => ({
      args: [target],
      token,
      read: (origin) => ({ state: 'up', origin }),
    }),
  },
  callerHeader: 'x-forwarded-for',
  deadPathRemedy: 'Dig again.',
};

test('a line in the table is all that a provider needs, and taking it away damages nothing', async () => {
  const { length } = PROVIDERS;
  const remove = () => void PROVIDERS.splice(length);
  PROVIDERS.push(burrow);
  onTestFinished(remove);
  const app = await startTunnelApp();
  const { programs, internet } = app.tunnels;
  await programs.install(burrow.program.command, (run) => {
    internet.publish('burrow.example.com', (request, response) =>
      forward(request, response, run.args[0], request.headers),
    );
    run.stdout(`${internet.originOf('burrow.example.com')}\n`);
  });

  await app.owner.call('exposure.start', { mode: 'burrow', token: 'hush' });
  await app.restart();
  await app.reaches({ mode: 'burrow', state: 'online' });
  expect(programs.runs.at(-1).env.BURROW_KEY).toBe('hush');
  expect((await app.owner.call('exposure.programs')).at(-1)).toMatchObject({
    label: 'Burrow',
    usedLast: true,
    program: { installed: true },
    token: { label: 'Key', saved: true },
  });

  await app.restart(remove);
  await app.reaches({ state: 'blocked', reason: 'unknown_provider' });
  expect((await app.expose('funnel')).mode).toBe('funnel');
});
