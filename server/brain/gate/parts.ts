import type { SyncParts } from '../sync/parts.ts';
import type { Masks } from './masks.ts';

export interface GateParts extends SyncParts {
  masks: Masks;
}
