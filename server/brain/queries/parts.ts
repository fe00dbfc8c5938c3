import type { GateParts } from '../gate/parts.ts';
import type { SearchEngine } from '../search/engine.ts';

/** All that a query can draw on. */
export interface IndexParts extends GateParts {
  engine: SearchEngine;
}
