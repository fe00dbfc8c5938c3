import { expect, onTestFinished } from 'vitest';
import type { Exposure, ExposureChoice } from '../../../server/contract/calls/exposure.ts';
import { openSecrets } from '../../../server/platform/secrets.ts';
import { openStore } from '../../../server/state/store.ts';
import { createTunnel } from '../../../server/tunnel/tunnel.ts';
import { startApp } from '../brain.ts';
import { scratchFolder } from '../disk.ts';
import { startTunnels, type Tunnels } from './index.ts';

/** The stand-ins, for the length of one test, with a HOME of their own so that no real token is read. */
export async function standInTunnels() {
  const tunnels = await startTunnels();
  onTestFinished(() => tunnels.close());
  const env = {
    ...tunnels.env,
    HOME: tunnels.folder,
    XDG_CONFIG_HOME: undefined,
    NGROK_AUTHTOKEN: undefined,
    NODE_EXTRA_CA_CERTS: undefined,
  };
  return { ...tunnels, env };
}

/** Waits until the exposure matches, and gives it. */
export async function exposureReaches(status: () => Exposure | Promise<Exposure>, wanted: object) {
  let exposure!: Exposure;
  await expect
    .poll(async () => (exposure = await status()), { interval: 20, timeout: 40_000 })
    .toMatchObject(wanted);
  return exposure;
}

function controls(
  { ngrok, cloudflared }: Tunnels,
  start: (choice: ExposureChoice) => Promise<unknown>,
  status: () => Exposure | Promise<Exposure>,
) {
  const choices = {
    funnel: { mode: 'funnel' },
    ngrok: { mode: 'ngrok', token: ngrok.token },
    quick: { mode: 'cloudflare', acceptUnstableUrl: true },
    named: { mode: 'cloudflare', url: cloudflared.namedOrigin, token: cloudflared.token },
  } satisfies Record<string, ExposureChoice>;
  const reaches = (wanted: object) => exposureReaches(status, wanted);

  return {
    choices,
    reaches,
    async expose(how: keyof typeof choices, wanted: object = { state: 'online' }) {
      await start({ ...choices[how], acceptUrlChange: true });
      return reaches(wanted);
    },
  };
}

/** A real server whose tunnel programs are the stand-ins, and whose probe asks their resolver. */
export async function startTunnelApp(files = { 'zebra-plan.md': '# Plan\n\nFeed the zebra.\n' }) {
  const tunnels = await standInTunnels();
  const app = await startApp(files, { env: tunnels.env });
  await tunnels.pointProbe(app.owner);
  tunnels.cloudflared.namedService = app.server.localUrl;
  const { owner } = app;
  return Object.assign(
    app,
    { tunnels },
    controls(
      tunnels,
      (choice) => owner.call('exposure.start', choice),
      () => owner.call('exposure.status'),
    ),
  );
}

/** The tunnel with no server behind it, which is quicker to start, for programs that never come up. */
export async function startTunnelAlone() {
  const home = scratchFolder();
  const tunnels = await standInTunnels();
  const store = await openStore(home);
  await store.update((state) => (state.port = 0));
  const tunnel = createTunnel({
    home,
    store,
    secrets: openSecrets(home),
    emit() {},
    now: Date.now,
    env: tunnels.env,
    offline: true,
  });
  onTestFinished(() => tunnel.close());
  tunnel.resume();
  return {
    tunnels,
    tunnel,
    ...controls(
      tunnels,
      (choice) => tunnel.start(choice),
      () => tunnel.status(),
    ),
  };
}
