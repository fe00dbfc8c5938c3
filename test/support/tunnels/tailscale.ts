import { forward, type Internet } from './internet.ts';
import type { Run } from './programs.ts';

const HOST = 'box.tail1234.ts.net';
const LOGIN_LINK = 'https://login.tailscale.com/a/1a2b3c4d';
export const ENABLE_LINK = 'https://login.tailscale.com/f/funnel?node=nABC123CNTRL';

const SENDING = 'sending serve config: ';
const NO_DAEMON = 'failed to connect to local ';

/** What `tailscale funnel` prints on stderr before it exits with 1. */
export const TAILSCALE_FAILURES = {
  loggedOut: 'Logged out.',
  loggedOutWithLink: `Logged out.\nLog in at: ${LOGIN_LINK}`,
  stopped: 'Tailscale is stopped.',
  unapproved: 'Machine is not yet approved by tailnet admin.',
  noDaemonLinux: `getting client status: ${NO_DAEMON}tailscaled; it doesn't appear to be running (sudo systemctl start tailscaled ?)`,
  noDaemonMac: `getting client status: ${NO_DAEMON}Tailscale service; is Tailscale running?`,
  noDaemonWindows: `getting client status: ${NO_DAEMON}tailscaled process; is the Tailscale service running?`,
  noHttps: 'Funnel not available; HTTPS must be enabled. See https://tailscale.com/s/https.',
  noAttribute:
    'Funnel not available; "funnel" node attribute not set. See https://tailscale.com/s/no-funnel.',
  portNotAllowed: 'port 443 is not allowed for funnel; allowed ports are: 8443,10000',
  notOperator: `${SENDING}Access denied: serve config denied\n\nUse 'sudo tailscale funnel --https=443'.\nTo not require root, use 'sudo tailscale set --operator=$USER' once.`,
  portTaken: `${SENDING}updating config: listener already exists for port 443`,
  portTakenOldForeground: 'foreground already exists under this port',
  portTakenOldBackground:
    'background configuration already exists, use `tailscale funnel --https=443 off` to remove the existing configuration',
  shieldsUp: `${SENDING}updating config: Unable to turn on Funnel while shields-up is enabled`,
  race: 'Another client is changing the serve config; please try again.',
  otherUser: 'Tailscale already in use by DESKTOP\\ann',
};

const DROPPED_HEADERS = /^tailscale-(user-(login|name|profile-pic)|headers-info|funnel-request)$/;

export const servedOn443 = (target: string, funnel: boolean, host = HOST) => ({
  TCP: { 443: { HTTPS: true } },
  Web: { [`${host}:443`]: { Handlers: { '/': { Proxy: target } } } },
  ...(funnel && { AllowFunnel: { [`${host}:443`]: true } }),
});

/** Stands in for `tailscale`, its daemon and the Funnel relay. Change a field to change what it does next. */
export function standInTailscale(internet: Internet) {
  let host = HOST;
  /** The daemon's entry for a foreground command. The command can outlive it. */
  let session: { run: Run; target: string; host: string } | undefined;
  let waiting: (() => void)[] = [];
  const watchers: Run[] = [];

  const tailscale = {
    origin: internet.originOf(HOST),
    backendState: 'Running',
    authUrl: LOGIN_LINK,
    daemonRunning: true,
    /** False with no network. The state is then still `Running`. */
    online: true,
    /** The macOS binary that takes itself for the app: `unlessCli` heeds TAILSCALE_BE_CLI. */
    opensGui: 'never' as 'never' | 'unlessCli' | 'always',
    failure: null as keyof typeof TAILSCALE_FAILURES | null,
    /** Funnel is not enabled: the command prints the link, then waits or exits with 0. */
    notEnabled: null as 'waits' | 'exits' | null,
    enableText: `Funnel is not enabled on your tailnet.\nTo enable, visit:\n\n         ${ENABLE_LINK}`,
    /** The owner's own Serve settings, as `serve status --json` prints them. */
    serveConfig: {} as Record<string, object>,
    /** Funnel says that it is on, while the relay drops every connection. */
    relayDead: false,
    /** Versions before 1.72 do not. */
    marksFunnelRequests: true,
    /** Tailscale does not promise to keep `debug watch-ipn`. */
    canWatch: true,
    /** The `funnel` command that is serving now. */
    get serving() {
      return session?.run.alive ? session.run : undefined;
    },
    /** An admin opens the enable link. */
    enable() {
      tailscale.notEnabled = null;
      for (const goOn of waiting) goOn();
      waiting = [];
    },
    // As with the real program, a `funnel` command that is running lives through these, and prints nothing.
    /** Its entry stays, and serves again after `up`. */
    down: () => void (tailscale.backendState = 'Stopped'),
    /** Also a login. */
    up: () => void (tailscale.backendState = 'Running'),
    /** Its entry goes, and a login does not bring it back. */
    logout() {
      tailscale.backendState = 'NeedsLogin';
      session = undefined;
    },
    expireKey: () => void (tailscale.backendState = 'NeedsLogin'),
    /** Its entry keeps the old name. */
    rename(name: string) {
      host = `${name}.tail1234.ts.net`;
      tailscale.origin = internet.originOf(host);
      publish(host);
    },
    /** `tailscale funnel reset`, which does end the command, with 0. */
    reset: () => session?.run.exit(0),
    /** It ends the command with 0 too, and with it every other client. */
    restartDaemon() {
      session?.run.exit(0);
      for (const watcher of watchers.splice(0)) fail(watcher, 'EOF');
    },
    behave,
  };

  function fail(run: Run, text: string, code = 1) {
    run.stderr(`${text}\n`);
    run.exit(code);
  }

  function printJson(run: Run, value: object) {
    run.stdout(`${JSON.stringify(value, null, 2)}\n`);
    run.exit(0);
  }

  function status() {
    const running = tailscale.backendState === 'Running';
    // After `down` it keeps its name and capabilities.
    const hasNode = running || tailscale.backendState === 'Stopped';
    const caps = ['funnel', 'https', 'https://tailscale.com/cap/funnel-ports?ports=443,8443,10000'];
    const held = tailscale.notEnabled ? ['https'] : caps;
    const CapMap = hasNode ? Object.fromEntries(held.map((cap) => [cap, null])) : undefined;
    return {
      Version: '1.102.3',
      BackendState: tailscale.backendState,
      AuthURL: tailscale.backendState === 'NeedsLogin' ? tailscale.authUrl : '',
      Self: { DNSName: hasNode ? `${host}.` : '', Online: running && tailscale.online, CapMap },
      Health: [],
      CertDomains: running ? [host] : null,
      CurrentTailnet: running ? { MagicDNSSuffix: 'tail1234.ts.net', MagicDNSEnabled: true } : null,
    };
  }

  function serveStatus() {
    const ours = tailscale.serving && { a1b2c3: servedOn443(session!.target, true, session!.host) };
    const Foreground = { ...tailscale.serveConfig.Foreground, ...ours };
    return { ...tailscale.serveConfig, ...(Object.keys(Foreground).length > 0 && { Foreground }) };
  }

  function serve(run: Run) {
    if (JSON.stringify(serveStatus()).includes('"443"')) return fail(run, TAILSCALE_FAILURES.portTaken);
    const target = run.args.at(-1)!;
    session = { run, target, host };
    run.stdout(
      `Available on the internet:\n\n${tailscale.origin}/\n|-- proxy ${target}\n\nPress Ctrl+C to exit.\n`,
    );
  }

  function funnel(run: Run) {
    const unknown = run.args.find((arg) => arg.startsWith('-') && arg !== '--https=443');
    if (unknown) return fail(run, `flag provided but not defined: ${unknown}`, 2);
    if (tailscale.failure) return fail(run, TAILSCALE_FAILURES[tailscale.failure]);
    if (!tailscale.notEnabled) return serve(run);
    run.stdout(`\n${tailscale.enableText}\n\n`);
    if (tailscale.notEnabled === 'exits') return run.exit(0);
    waiting.push(() => {
      if (!run.alive) return;
      run.stdout('Success.\n');
      serve(run);
    });
  }

  function watch(run: Run) {
    watchers.push(run);
    run.stderr('Connected.\n');
  }

  function behave(run: Run) {
    const { opensGui } = tailscale;
    if (opensGui === 'always' || (opensGui === 'unlessCli' && run.env.TAILSCALE_BE_CLI !== '1')) {
      run.stdout(
        'The Tailscale GUI failed to start: The operation couldn’t be completed. (Tailscale.CLIError error 3.)\n',
      );
      return run.exit(0);
    }
    if (!tailscale.daemonRunning) return fail(run, `${NO_DAEMON}tailscaled; it doesn't appear to be running`);
    run.stderr('Warning: client version "1.102.3" != tailscaled server version "1.102.2"\n');
    const command = run.args.join(' ');
    if (command.startsWith('status --json')) return printJson(run, status());
    if (command === 'serve status --json') return printJson(run, serveStatus());
    if (command === 'debug watch-ipn' && tailscale.canWatch) return watch(run);
    if (run.args[0] === 'funnel') return funnel(run);
    fail(run, `tailscale: unknown subcommand: ${command}`);
  }

  function publish(name: string) {
    internet.publish(name, (request, response) => {
      const isServed =
        tailscale.serving && tailscale.backendState === 'Running' && name === host && session!.host === host;
      if (!isServed || !tailscale.online || tailscale.notEnabled || tailscale.relayDead)
        return void response.destroy();
      forward(request, response, session!.target, {
        ...Object.fromEntries(
          Object.entries(request.headers).filter(([name]) => !DROPPED_HEADERS.test(name)),
        ),
        'x-forwarded-host': request.headers.host,
        'x-forwarded-proto': 'https',
        'x-forwarded-for': internet.callerAddress,
        ...(tailscale.marksFunnelRequests && { 'tailscale-funnel-request': '?1' }),
      });
    });
  }

  publish(host);
  return tailscale;
}
