import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { startApp } from '../support/brain.ts';
import { scratchFolder } from '../support/disk.ts';
import { startProgram } from '../support/program.ts';
import { exposureReaches } from '../support/tunnels/app.ts';
import { type Internet, startInternet } from '../support/tunnels/internet.ts';

/** The stand-in internet's certificate covers every name in it. */
const DOMAIN = 'tail1234.ts.net';

/** How often anything in this namespace has tried to reach an address that is not its own. */
async function attemptsToLeave() {
  const [names, counts] = (await readFile('/proc/net/snmp', 'utf8')).split('\n').map((row) => row.split(' '));
  const overIpv6 = /Ip6OutNoRoutes\s+(\d+)/.exec(await readFile('/proc/net/snmp6', 'utf8'))[1];
  return Number(counts[names.indexOf('OutNoRoutes')]) + Number(overIpv6);
}

/** The real `tailscaled`, signed in to the rig as `box`, for the length of one test. */
async function startTailscale(internet: Internet) {
  const folder = scratchFolder();
  const state = join(folder, 'state');
  const env = {
    HOME: folder,
    SSL_CERT_FILE: join(folder, 'edge.pem'),
    TS_LOGS_DIR: folder,
    TS_NO_LOGS_NO_SUPPORT: 'true',
    // A computer with only loopback would count as offline.
    TS_ASSUME_NETWORK_UP_FOR_TEST: '1',
    // In place of Let's Encrypt. With it set, tailscaled also accepts a stored certificate of our own making.
    TS_DEBUG_ACME_DIRECTORY_URL: 'http://127.0.0.1:1/directory',
  };
  await writeFile(env.SSL_CERT_FILE, internet.cert);

  function start(command: string, ...args: string[]) {
    const program = startProgram(command, args, { env });
    onTestFinished(() => program.stop());
    return program;
  }
  const run = (...args: string[]) => start('tailscale', ...args).output();

  /** Gives the name its certificate, and its record in public DNS. */
  async function register(name: string) {
    const host = `${name}.${DOMAIN}`;
    await mkdir(join(state, 'certs'), { recursive: true });
    await writeFile(join(state, 'certs', `${host}.crt`), internet.cert);
    await writeFile(join(state, 'certs', `${host}.key`), internet.key);
    internet.dns.set(host, ['127.0.0.1']);
  }

  const startDaemon = () => start('tailscaled', '--tun=userspace-networking', `--statedir=${state}`);
  const controlUrl = await start('tailnet', join(folder, 'relay'), DOMAIN).prints(/http:\S+/);
  const login = () => run('up', `--login-server=${controlUrl}`, '--hostname=box', '--accept-dns=false');
  await register('box');
  let daemon = startDaemon();
  await expect.poll(() => run('status', '--json')).toContain('NeedsLogin');
  await login();

  return {
    env,
    run,
    login,
    /** As an admin does on the Machines page. */
    async rename(name: string) {
      await register(name);
      expect((await fetch(`${controlUrl}/rename?to=${name}`, { method: 'POST' })).status).toBe(200);
    },
    async stopDaemon(signal: NodeJS.Signals) {
      daemon.child.kill(signal);
      await daemon.ended;
    },
    startDaemon: () => void (daemon = startDaemon()),
  };
}

/** No connection is kept for the next request, since one that outlives its daemon fails when it is next used. */
const fetchingAfresh =
  (internet: Internet): typeof fetch =>
  (url, init) =>
    internet.fetch(url, { ...init, headers: [...new Headers(init?.headers), ['connection', 'close']] });

/** A real server that runs the real `tailscale`. */
export async function startOnTailnet() {
  onTestFinished(async () => expect(await attemptsToLeave()).toBe(0));
  const internet = await startInternet();
  onTestFinished(() => internet.close());
  const tailscale = await startTailscale(internet);
  const files = { 'zebra-plan.md': '# Plan\n\nFeed the zebra.\n' };
  const app = await startApp(files, { env: { ...process.env, ...tailscale.env } });
  const { owner } = app;
  const { addresses } = await owner.call('settings.get');
  await owner.call('settings.update', { addresses: { ...addresses, dnsResolver: internet.resolverUrl } });
  const reaches = (wanted: object) => exposureReaches(() => owner.call('exposure.status'), wanted);

  return Object.assign(app, {
    tailscale,
    tunnels: { fetch: fetchingAfresh(internet) },
    reaches,
    async expose() {
      await owner.call('exposure.start', { mode: 'funnel', acceptUrlChange: true });
      return reaches({ state: 'online' });
    },
  });
}
