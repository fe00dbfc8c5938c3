import { createHash, X509Certificate } from 'node:crypto';
import { once } from 'node:events';
import {
  createServer,
  type IncomingHttpHeaders,
  type IncomingMessage,
  request,
  type Server,
  type ServerResponse,
} from 'node:http';
import { createServer as createTlsServer } from 'node:https';
import { type AddressInfo, isIP } from 'node:net';
import type { TLSSocket } from 'node:tls';
import { generate } from 'selfsigned';
import { Agent } from 'undici';

/** The names that the edge's certificate covers. */
const DOMAINS = ['*.tail1234.ts.net', '*.ngrok-free.dev', '*.trycloudflare.com', '*.example.com'];

export type Site = (request: IncomingMessage, response: ServerResponse) => void;

async function listen(server: Server) {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return (server.address() as AddressInfo).port;
}

/** Passes a request on to `target` as a reverse proxy does, streaming both ways. */
export function forward(
  incoming: IncomingMessage,
  response: ServerResponse,
  target: string,
  headers: IncomingHttpHeaders,
  targetDown = () => void response.writeHead(502).end(),
) {
  const { hostname, port } = new URL(target);
  if (hostname !== '127.0.0.1') throw new Error(`A stand-in forwards only to loopback, not to ${target}.`);
  const { connection: _hopByHop, ...endToEnd } = headers;
  const options = {
    hostname,
    port,
    path: incoming.url,
    method: incoming.method,
    headers: endToEnd,
    agent: false,
  };
  const outgoing = request(options, (answer) => {
    response.writeHead(answer.statusCode!, answer.headers).flushHeaders();
    answer.on('error', () => response.destroy()).pipe(response);
  });
  outgoing.on('error', () => (response.headersSent ? response.destroy() : targetDown()));
  response.on('close', () => outgoing.destroy());
  incoming.pipe(outgoing);
}

export const appended = (list: string | string[] | undefined, entry: string) =>
  list ? `${String(list)}, ${entry}` : entry;

const makeCertificate = () =>
  generate([{ name: 'commonName', value: 'Brainstem test edge' }], {
    keyType: 'ec',
    algorithm: 'sha256',
    notBeforeDate: new Date(Date.now() - 60_000),
    extensions: [{ name: 'subjectAltName', altNames: DOMAINS.map((value) => ({ type: 2, value })) }],
  });
let certificate: ReturnType<typeof makeCertificate> | undefined;

/** The internet, on loopback: a public DNS resolver, and one TLS edge that routes by server name. */
export async function startInternet() {
  const { cert, private: key } = await (certificate ??= makeCertificate());
  const sites = new Map<string, Site>();
  const dns = new Map<string, string[]>();
  const requests: { host: string; path: string }[] = [];

  const edge = createTlsServer({ cert, key }, (incoming, response) => {
    const host = String((incoming.socket as TLSSocket).servername);
    requests.push({ host, path: incoming.url! });
    const site = sites.get(host);
    if (site) site(incoming, response);
    else response.destroy();
  });
  const resolver = createServer((incoming, response) => {
    if (internet.resolverDown) return void response.destroy();
    const query = new URL(incoming.url!, 'http://resolver').searchParams;
    const name = query.get('name')!;
    const [type, family] = query.get('type') === 'AAAA' ? [28, 6] : [1, 4];
    const found = (dns.get(name) ?? []).filter((address) => isIP(address) === family);
    const Answer = found.length > 0 ? found.map((data) => ({ name, type, TTL: 300, data })) : undefined;
    response.setHeader('content-type', 'application/dns-json');
    response.end(JSON.stringify({ Status: dns.has(name) ? 0 : 3, Answer }));
  });
  const port = await listen(edge);

  const dispatcher = new Agent({
    connect: {
      ca: cert,
      autoSelectFamily: true,
      lookup: (_host, _options, found) => found(null, [{ address: '127.0.0.1', family: 4 }]),
    },
  });
  const publicKey = new X509Certificate(cert).publicKey.export({ type: 'spki', format: 'der' });

  const internet = {
    cert,
    key,
    dns,
    requests,
    resolverUrl: `http://127.0.0.1:${await listen(resolver)}/dns-query`,
    resolverDown: false,
    /** The address that callers seem to come from. */
    callerAddress: '203.0.113.7',
    /** Only root may listen on 443, so a stand-in's URL has the edge's port where the real one has none. */
    originOf: (host: string) => `https://${host}:${port}`,
    /** Serves `host` at the edge, and puts it in public DNS unless a test has said otherwise. */
    publish(host: string, site: Site) {
      sites.set(host, site);
      if (!dns.has(host)) dns.set(host, ['127.0.0.1']);
    },
    /** A `fetch` that finds every name on loopback, and trusts the edge. */
    fetch: ((input, init) => fetch(input, { ...init, dispatcher } as RequestInit)) as typeof fetch,
    chromiumArgs: [
      // Every name leads to the edge, so the browser cannot reach the real internet.
      `--host-resolver-rules=MAP * 127.0.0.1:${port}, EXCLUDE 127.0.0.1, EXCLUDE localhost`,
      `--ignore-certificate-errors-spki-list=${createHash('sha256').update(publicKey).digest('base64')}`,
      '--no-proxy-server',
    ],
    async close() {
      await dispatcher.destroy();
      for (const server of [edge, resolver]) server.close().closeAllConnections();
    },
  };
  return internet;
}

export type Internet = Awaited<ReturnType<typeof startInternet>>;
