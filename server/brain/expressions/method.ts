import { numberOf } from './convert.ts';
import type { Run } from './run.ts';
import type { Value } from './values.ts';

export type Method<Subject> = (run: Run, subject: Subject, ...args: Value[]) => Value;
export type Methods<Subject> = Record<string, Method<Subject>>;

/** An argument as a count or a place. Undefined when it is left out, or is no number. */
export function wholeNumber(argument: Value = null): number | undefined {
  const number = numberOf(argument);
  return number !== null && Number.isFinite(number) ? Math.trunc(number) : undefined;
}
