import type { Mcp } from '../mcp.ts';
import type { serve } from '../brainstem.ts';
import type { Vault } from './vault.ts';

export interface Bench {
  /** A client that may read and write. Each of its calls is counted. */
  call: Mcp['call'];
  vault: Vault;
  /** Where the vault's files are. */
  folder: string;
  /** What the owner does is not counted. */
  owner: Awaited<ReturnType<typeof serve>>['owner'];
}

export interface Job {
  request: string;
  /** The most calls that it may take. */
  goal: number;
  /** For a job that needs other rights than the usual client's. */
  grant?: object;
  /** Makes the calls that a model would, and throws unless the answer is right. */
  run(bench: Bench): Promise<void>;
}
