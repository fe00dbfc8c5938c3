import type { Holder } from '../contract/permission.ts';

/** Who is calling a tool, with the rights they hold at this moment. */
export interface Caller extends Holder {
  clientId: string;
  clientName: string;
  connectionId: string;
  redirectHost: string | null;
  /** The email of whoever signed in away from the desk. */
  person: string | null;
  tokenExpiresAt: number | null;
  connectionEndsAt: number | null;
  /** Decides again, for work that has waited. Throws the refusal that a new call would get. */
  current(): Caller;
}
