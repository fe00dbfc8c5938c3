import { existsSync } from 'node:fs';
import { appended, forward, type Internet, type Site } from './internet.ts';
import { flagValue, type Run } from './programs.ts';

const NAMED_HOST = 'brain.example.com';

const NO_SRV_RECORDS =
  'Could not lookup srv records on _v2-origintunneld._tcp.argotunnel.com: lookup argotunnel.com: no such host';

/** What a quick tunnel prints before it exits with 1. */
const QUICK_FAILURES = {
  noNetwork:
    'failed to request quick Tunnel: Post "https://api.trycloudflare.com/tunnel": dial tcp: lookup api.trycloudflare.com: no such host',
  tooManyRequests: "failed to unmarshal quick Tunnel: invalid character 'e' looking for beginning of value",
  status429: 'quick tunnel provisioning failed with status 429: error code: 1015',
};

const log = (run: Run, level: string, message: string) =>
  run.stderr(`${new Date().toISOString().slice(0, 19)}Z ${level} ${message}\n`);

function fail(run: Run, text: string, code: number) {
  run.stderr(`${text}\n`);
  run.exit(code);
}

/** Stands in for `cloudflared` and Cloudflare's edge. Change a field to change what it does next. */
export function standInCloudflared(internet: Internet) {
  let session: { run: Run; host: string; connections: Set<number> } | undefined;
  let quickTunnels = 0;

  const cloudflared = {
    namedOrigin: internet.originOf(NAMED_HOST),
    token: 'eyJhIjoic3RhbmQtaW4iLCJ0IjoidHVubmVsIiwicyI6InNlY3JldCJ9',
    /** Where the dashboard sends the named tunnel's traffic. Set it to the server's local URL. */
    namedService: 'http://127.0.0.1:0',
    quickFailure: null as keyof typeof QUICK_FAILURES | null,
    /** The network drops UDP, so QUIC cannot connect. */
    blocksUdp: false,
    /** No DNS resolver answers, as before Wi-Fi is up. */
    offline: false,
    /** Bot Fight Mode: requests whose User-Agent matches are refused at the edge. */
    blocksAgents: null as RegExp | null,
    get serving() {
      return session?.run.alive ? session.run : undefined;
    },
    drop(connections = [...session!.connections]) {
      for (const index of connections) {
        session!.connections.delete(index);
        log(
          session!.run,
          'INF',
          `Unregistered tunnel connection connIndex=${index} event=0 ip=198.41.200.13`,
        );
        log(
          session!.run,
          'INF',
          `Retrying connection in up to 2s connIndex=${index} event=0 ip=198.41.200.13`,
        );
      }
    },
    reconnect(connections = [0]) {
      for (const index of connections) {
        session!.connections.add(index);
        log(
          session!.run,
          'INF',
          `Registered tunnel connection connIndex=${index} event=0 location=ams01 protocol=quic`,
        );
      }
    },
    behave(run: Run) {
      const config = flagValue(run, '--config');
      if (config && !existsSync(config)) return fail(run, `open ${config}: no such file or directory`, 1);
      if (run.args.at(-1) === 'run') runNamed(run);
      else runQuick(run);
    },
  };

  const edge =
    (host: string, target: () => string): Site =>
    (request, response) => {
      const { headers } = request;
      response.setHeader('cf-ray', '8f1e2d3c4b5a6978-AMS');
      if (cloudflared.blocksAgents?.test(headers['user-agent'] ?? '')) {
        return void response.writeHead(403, { 'cf-mitigated': 'challenge' }).end('Just a moment...');
      }
      if (!cloudflared.serving || session?.host !== host || session.connections.size === 0) {
        return void response.writeHead(530).end('error code: 1033');
      }
      forward(request, response, target(), {
        ...headers,
        'cf-connecting-ip': internet.callerAddress,
        'cf-ray': '8f1e2d3c4b5a6978-AMS',
        'x-forwarded-for': appended(headers['x-forwarded-for'], internet.callerAddress),
        'x-forwarded-proto': 'https',
      });
    };

  function runNamed(run: Run) {
    if (run.env.TUNNEL_TOKEN !== cloudflared.token) {
      return fail(run, "Provided Tunnel token is not valid.\nSee 'cloudflared tunnel run --help'.", 255);
    }
    log(run, 'INF', 'Starting tunnel tunnelID=6ff42ae2-765d-4adf-8112-31c55c1551ef');
    if (cloudflared.offline) {
      log(run, 'ERR', `Initiating shutdown error="${NO_SRV_RECORDS}"`);
      return fail(run, NO_SRV_RECORDS, 1);
    }
    session = { run, host: NAMED_HOST, connections: new Set() };
    cloudflared.reconnect([0, 1, 2, 3]);
  }

  function runQuick(run: Run) {
    log(run, 'INF', 'Requesting new quick Tunnel on trycloudflare.com...');
    if (cloudflared.quickFailure) return fail(run, QUICK_FAILURES[cloudflared.quickFailure], 1);
    const host = `plain-words-number-${++quickTunnels}.trycloudflare.com`;
    const lines = [
      'Your quick Tunnel has been created! Visit it at (it may take some time to be reachable):',
      internet.originOf(host),
    ];
    const border = `+${'-'.repeat(lines[0]!.length + 4)}+`;
    for (const line of [border, ...lines.map((text) => `|  ${text.padEnd(lines[0]!.length)}  |`), border]) {
      log(run, 'INF', line);
    }
    internet.publish(
      host,
      edge(host, () => flagValue(run, '--url')!),
    );
    session = { run, host, connections: new Set() };
    // Given no protocol, a quick tunnel tries only QUIC.
    if (cloudflared.blocksUdp && !flagValue(run, '--protocol')) cloudflared.drop([0]);
    else cloudflared.reconnect();
  }

  internet.publish(
    NAMED_HOST,
    edge(NAMED_HOST, () => cloudflared.namedService),
  );
  return cloudflared;
}
