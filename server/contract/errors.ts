import type { z } from 'zod';
import { asSpelled, describeIssue, type FieldNamer, WITHOUT_STOCK_WORDING } from './input-faults.ts';

/** A failure that a person or a model can act on. Each edge (MCP, owner API, CLI) translates it once. */
export class AppError extends Error {
  override readonly name = 'AppError';

  constructor(
    readonly code: string,
    message: string,
    readonly remedy: string,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }

  toJSON(): Failure {
    return { error: this.code, message: this.message, remedy: this.remedy };
  }
}

export interface Failure {
  error: string;
  message: string;
  remedy: string;
}

/** The error that some JSON stands for, if it is a `Failure`. */
export function appErrorIn(json: unknown): AppError | undefined {
  const { error, message, remedy } = Object(json);
  const isFailure = [error, message, remedy].every((field) => typeof field === 'string');
  return isFailure ? new AppError(error, message, remedy) : undefined;
}

/** Parses input from outside, or throws `invalid_params` with a sentence for each field that is wrong. */
export function parseInput<Schema extends z.ZodType>(
  schema: Schema,
  input: unknown,
  nameOf: FieldNamer = asSpelled,
): z.output<Schema> {
  const parsed = schema.safeParse(input, WITHOUT_STOCK_WORDING);
  if (parsed.success) return parsed.data;
  const faults = parsed.error.issues.slice(0, 5).map((issue) => describeIssue(issue, nameOf));
  throw new AppError('invalid_params', faults.join(' '), 'Correct the input and try again.');
}
