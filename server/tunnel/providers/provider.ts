import type { IncomingHttpHeaders } from 'node:http';
import type { ProviderField } from '../../contract/calls/exposure.ts';
import type { Secret } from '../../platform/secrets.ts';
import type { Context } from '../../state/context.ts';
import type { Setback } from '../setback.ts';

/** What a program's output says of its tunnel. `up` is only its claim; the probe decides. */
export type Sign = { state: 'up'; origin: string } | Setback;

/** Follows one run's output, a line at a time. */
export type Reader = (line: string) => Sign | undefined;

export interface Setup {
  context: Context;
  /** Where the program is. */
  path: string;
  /** The public listener's loopback origin. */
  target: string;
  /** The origin to ask for, if one is saved. */
  origin: string | undefined;
  token: Secret | null;
  signal: AbortSignal;
}

/** Why a running program serves nothing. Unless it `mendsItself`, it must be started afresh. */
export interface Loss {
  setback: Setback;
  mendsItself?: boolean;
}

export interface Launch {
  args: string[];
  /** Added to the program's environment. */
  env?: NodeJS.ProcessEnv;
  /** Goes into the environment, never on the command line, and is cut from the output. */
  token?: Secret | null;
  read: Reader;
  /** What it means when the program exits with 0, having published nothing and named no cause. */
  quietExit?: Setback;
  /** For a program that can lose its tunnel in silence: finds out whether it has. `origin` is what it published. */
  inspect?(origin: string | undefined): Promise<Loss | undefined>;
  /** For a program that exits with 0 both when the owner closes its tunnel and when its daemon stops. See `startWitness`. */
  witness?: { args: string[]; connected: string };
}

export interface Program {
  /** As messages call it. */
  name: string;
  command: string;
  /** The help for the provider's flag in `mcp expose`. */
  usage: string;
  /** Where its installer puts it, beyond the usual folders. */
  places?: string[];
  installLink: string;
  /** The hosts that its links lead to. The desktop app opens no others. */
  linkHosts: string[];
  /** The owner tells the provider which port a saved origin leads to, and Brainstem cannot. */
  isRoutedByOwner?: boolean;
  /** Throws a `SetbackError` when it already knows that the program cannot succeed. */
  prepare(setup: Setup): Promise<Launch>;
  /** The host that it would publish, if it can tell before it starts. */
  expectedHost?(path: string, env: NodeJS.ProcessEnv): Promise<string | undefined>;
}

interface UrlField extends Omit<ProviderField, 'hint'> {
  /** `target` is the public listener's loopback origin. */
  hint(target: string): string;
  /** With no URL given: the choice is refused, or the provider assigns one that lasts, or a new one for each run. */
  ifEmpty: { is: 'refused' } | { is: 'assigned' } | { is: 'temporary'; warning: string; remedy: string };
}

export interface TokenField extends ProviderField {
  /** The environment variable from which the program reads it. */
  variable: string;
  /** What else stands before it, in a command or in the program's settings. */
  cue?: RegExp;
  /** The token that the owner already gave the program. */
  find?(env: NodeJS.ProcessEnv): Promise<Secret | null>;
}

/** One way to a public URL. */
export interface Provider {
  /** Its name in `state.json`, in JSON output, and as a flag. */
  mode: string;
  label: string;
  summary: string;
  /** Left out when the provider alone decides the URL. */
  url?: UrlField;
  token?: TokenField;
  /** Left out when the owner runs what forwards to us. */
  program?: Program;
  /** The request header whose last entry is the caller's address. */
  callerHeader: string;
  /** What to try when the program says that it is up, and nothing answers at the public URL. */
  deadPathRemedy: string;
  /** For a provider that counts requests against a quota. */
  probes?: { everyMs: number; perDay: number };
  /** Reads the headers of an error that the provider's edge sent in place of our answer. */
  explainEdge?(headers: IncomingHttpHeaders): Setback | undefined;
  /** Reads the headers with which our probe arrived, for signs that it did not take the public path. */
  doubtProbe?(headers: IncomingHttpHeaders): Setback | undefined;
}
