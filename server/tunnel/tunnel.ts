import type { IncomingHttpHeaders, IncomingMessage } from 'node:http';
import { isDeepStrictEqual } from 'node:util';
import type { Exposure, ExposureChoice, TunnelState } from '../contract/calls/exposure.ts';
import { AppError } from '../contract/errors.ts';
import type { Context } from '../state/context.ts';
import { mcpUrl } from '../state/schema.ts';
import { callerAddress } from './caller-address.ts';
import { instability, saveChoice } from './choice.ts';
import { type Exposing, startExposing } from './exposing.ts';
import { urlChange, watchMending } from './identity.ts';
import { portWarning } from './port.ts';
import { createProbe, type Finding, type Probe } from './probe/probe.ts';
import { dailyAllowance, PROBES_SPENT } from './probe/schedule.ts';
import { reapOrphan } from './process/orphan.ts';
import { findProvider, unknownProvider } from './providers/index.ts';
import { own } from './providers/own.ts';
import { blocked, type Setback } from './setback.ts';
import { urlWarnings } from './url-warnings.ts';

const NOT_SERVING = blocked(
  'not_running',
  'Brainstem is not running.',
  'Start it with `brainstem` or `brainstem serve --http`.',
);

/** The title of a notice, for a state that the owner should hear of if it follows `online`. */
function alarmFor({ state, reason }: Setback): string | undefined {
  if (state === 'blocked' || state === 'unreachable') return 'Clients cannot reach your brain';
  // Whoever closed the tunnel may believe that nothing is public any more.
  return reason === 'closed_from_outside' ? 'Your brain is still exposed' : undefined;
}

export interface Tunnel {
  /** Call once the public listener is up. Exposure goes on as it was when the app last ran. */
  resume(): void;
  /** In place of `resume`, for `--public-url`. */
  useOwnUrl(url: string): Promise<void>;
  start(choice: ExposureChoice): Promise<void>;
  /** Ends exposure. The public URL stays pinned. */
  stop(): Promise<void>;
  status(): Exposure;
  /** There is a public URL, and no way to it that the owner has chosen. */
  isWithdrawn(): boolean;
  /** Probes now. Null while no tunnel is up. */
  check(): Promise<Finding | null>;
  ask: Probe['ask'];
  /** The proof that `/health` owes a request of our own; undefined for anyone else's. */
  answerProbe(headers: IncomingHttpHeaders): string | undefined;
  callerAddress(request: IncomingMessage): string;
  /** The desktop heard the computer wake, which is sooner than the tunnel would notice. */
  woke(): void;
  close(): Promise<void>;
}

export function createTunnel(context: Context): Tunnel {
  const { store, emit, now } = context;
  const probe = createProbe(context);
  const mayProbe = dailyAllowance(now);
  const stopWatching = watchMending(context);
  const closed = new AbortController();
  let shown: TunnelState = store.state.exposure.mode === 'off' ? { state: 'off' } : NOT_SERVING;
  let exposing: Exposing | undefined;
  let listening = false;
  /** The states told of since it was last online, so that each is told once. Null if it has not been online. */
  let told: Set<TunnelState['state']> | null = null;
  let turn = Promise.resolve();

  /** Starts and stops happen one at a time, so that there are never two children. */
  function inTurn(step: () => Promise<void>): Promise<void> {
    const done = turn.then(step);
    turn = done.catch(() => {});
    return done;
  }

  function show(next: TunnelState): void {
    if (isDeepStrictEqual(next, shown)) return;
    shown = next;
    emit({ type: 'changed', topic: 'exposure' });
    if (next.state === 'online') told = new Set();
    if (!('remedy' in next) || !told || told.has(next.state)) return;
    const title = alarmFor(next);
    if (!title) return;
    told.add(next.state);
    notify(title, next);
  }

  function notify(title: string, { message, remedy }: Setback): void {
    emit({
      type: 'notice',
      notice: { kind: 'exposure', cause: 'tunnel_down', title, body: `${message} ${remedy}` },
    });
  }

  /** An owner who closes the tunnel with its own program wants nothing public, so that ends exposure. */
  function onState(next: TunnelState): void {
    if (next.state !== 'blocked' || next.reason !== 'closed_by_owner') return show(next);
    notify('Your brain is no longer exposed', next);
    // It takes effect at once. If the disk refuses it, the next save carries it.
    stop().catch(() => {});
  }

  async function probeUnasked(signal: AbortSignal): Promise<Setback | undefined> {
    const quota = findProvider(store.state.exposure.mode)?.probes;
    if (quota && !mayProbe(quota.perDay)) return PROBES_SPENT;
    return (await probe.run(signal)).setback;
  }

  /** Makes what runs match what is saved. */
  async function apply(): Promise<void> {
    await exposing?.stop();
    exposing = undefined;
    told = null;
    const { mode, origins } = store.state.exposure;
    if (mode === 'off' || closed.signal.aborted) return show({ state: 'off' });
    const provider = findProvider(mode);
    if (!provider) {
      const { code, message, remedy } = unknownProvider(mode);
      return show(blocked(code, message, remedy));
    }
    const moved = portWarning(store.state, provider, origins[mode]);
    if (moved) return show(blocked(moved.reason, moved.message, moved.remedy));
    show({ state: 'starting' });
    exposing = startExposing(context, provider, probeUnasked, onState);
  }

  async function resume(): Promise<void> {
    listening = true;
    if (store.state.exposure.mode !== 'off') show({ state: 'starting' });
    await reapOrphan(context.home);
    await apply();
  }

  async function start(choice: ExposureChoice): Promise<void> {
    // With no listener of ours on the port, a tunnel would publish whatever else took it.
    if (!listening) throw new AppError(NOT_SERVING.reason, NOT_SERVING.message, NOT_SERVING.remedy);
    const [warning] = await urlWarnings(context, choice);
    if (warning) throw new AppError(warning.reason, warning.message, warning.remedy);
    const before = store.state.exposure;
    await saveChoice(context, choice);
    const unchanged = store.state.exposure === before && !choice.token;
    // Asking twice must not drop clients, or give a quick tunnel a new URL.
    if (!unchanged || !exposing?.isWorthKeeping()) return apply();
    if (exposing.isUp()) show({ state: 'starting' });
    exposing.nudge();
  }

  function stop(): Promise<void> {
    return inTurn(() => store.update(({ exposure }) => (exposure.mode = 'off')).finally(apply));
  }

  return {
    resume: () => void inTurn(resume),
    useOwnUrl: (url) => inTurn(() => saveChoice(context, { mode: own.mode, url }).then(resume)),
    start: (choice) => inTurn(() => start(choice)),
    stop,
    status() {
      const { mode, origins, publicOrigin, paused } = store.state.exposure;
      const url = publicOrigin && mcpUrl(store.state);
      const provider = findProvider(mode);
      const warning = provider && instability(provider, origins[mode])?.message;
      return { mode, ...shown, url, paused, urlChange: urlChange(store.state, now()), warning };
    },
    isWithdrawn() {
      const { mode, publicOrigin } = store.state.exposure;
      if (publicOrigin === null || mode === own.mode) return false;
      return mode === 'off' || !exposing?.hasBeenUp();
    },
    async check() {
      const checked = exposing;
      if (!checked?.isUp()) return null;
      const finding = await probe.run(closed.signal);
      if (finding.setback) await checked.inspect();
      if (!checked.isUp()) return null;
      checked.learn(finding.setback);
      return finding;
    },
    ask: (route, question) => probe.ask(route, { ...question, signal: closed.signal }),
    answerProbe: (headers) => probe.answer(headers),
    callerAddress: (request) => callerAddress(store.state.exposure.mode, request),
    woke: () => exposing?.nudge(),
    close() {
      closed.abort();
      stopWatching();
      return inTurn(apply);
    },
  };
}
