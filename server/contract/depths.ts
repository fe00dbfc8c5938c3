/** How much of a page a client was given, from least to most. */
export const DEPTHS = ['name', 'snippet', 'full'] as const;
export type Depth = (typeof DEPTHS)[number];
