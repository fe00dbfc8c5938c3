import type { z } from 'zod';

type Issue = z.core.$ZodIssue;

/** Gives the name by which the reader knows a field. */
export type FieldNamer = (path: PropertyKey[]) => string;

/** For a model or a script, which must spell the field again: `grant.sources.0`. */
export const asSpelled: FieldNamer = (path) => path.join('.') || 'The input';

/** For a person at a form: `clientSecret` is "Client secret". */
export const inWords: FieldNamer = (path) => {
  const name = path.findLast((key) => typeof key === 'string') ?? 'value';
  const words = name
    .replaceAll(/[A-Z]/g, (capital) => ` ${capital.toLowerCase()}`)
    .replaceAll('_', ' ')
    .replaceAll(/\b(?:id|ur[il])(?=s?\b)/g, (short) => short.toUpperCase());
  return words.charAt(0).toUpperCase() + words.slice(1);
};

const TYPES: Record<string, string> = {
  string: 'text',
  number: 'a number',
  int: 'a whole number',
  boolean: 'true or false',
  array: 'a list',
  object: 'an object',
  record: 'an object',
  void: 'left out',
};

const FORMATS: Record<string, string> = {
  url: 'a full web address, such as https://example.com',
  email: 'an email address, such as ann@example.com',
  date: 'a date, such as 2026-03-16',
  datetime: 'a date and time, such as 2026-03-16T09:30:00Z',
};

const number = (value: number | bigint): string => value.toLocaleString('en');

function tooSmall({ origin, minimum, inclusive }: z.core.$ZodIssueTooSmall): string {
  if (origin !== 'string' && origin !== 'array')
    return `must be ${inclusive ? 'at least' : 'more than'} ${number(minimum)}`;
  if (minimum === 1) return 'cannot be empty';
  return `must have at least ${number(minimum)} ${origin === 'string' ? 'characters' : 'entries'}`;
}

function tooBig({ origin, maximum, inclusive, input }: z.core.$ZodIssueTooBig): string {
  if (typeof input !== 'string' && !Array.isArray(input))
    return `must be ${inclusive ? 'at most' : 'less than'} ${number(maximum)}`;
  const unit = origin === 'string' ? 'characters' : 'entries';
  return `has ${number(input.length)} ${unit}, and can have at most ${number(maximum)}`;
}

/** What a value would have to be. Nothing, if the issue is not about its kind. */
function wanted(issue: Issue): string[] {
  switch (issue.code) {
    case 'invalid_type':
      return [TYPES[issue.expected] ?? `a ${issue.expected}`];
    case 'invalid_value':
      return issue.values.map((value) => (typeof value === 'string' ? `"${value}"` : String(value)));
    case 'invalid_format':
      return [FORMATS[issue.format] ?? []].flat();
    case 'invalid_union':
      return issue.errors.flat().flatMap((each) => (each.path.length === 0 ? wanted(each) : []));
    default:
      return [];
  }
}

function fault(issue: Issue): string {
  if (issue.code === 'too_small') return tooSmall(issue);
  if (issue.code === 'too_big') return tooBig(issue);
  if (issue.code === 'unrecognized_keys') return `cannot have ${issue.keys.join(', ')}`;
  if (issue.code === 'invalid_type' && issue.input === undefined) return 'is missing';
  const choices = new Intl.ListFormat('en-GB', { type: 'disjunction' }).format(new Set(wanted(issue)));
  return choices ? `must be ${choices}` : 'is not in a form that can be used';
}

/** Leaves an issue's message empty unless its schema has words of its own, and keeps the value that was sent. */
export const WITHOUT_STOCK_WORDING = { error: (): string => '', reportInput: true };

/** One sentence about an issue from a parse with `WITHOUT_STOCK_WORDING`. */
export function describeIssue(issue: Issue, nameOf: FieldNamer): string {
  const { path, message, input } = issue;
  const isEntry = typeof path.at(-1) === 'number' && typeof input === 'string';
  const name = isEntry ? `${nameOf(path)}: "${input.slice(0, 80)}"` : nameOf(path);
  if (message === '') return `${name} ${fault(issue)}.`;
  const sentence = /[.?]$/.test(message) ? message : `${message}.`;
  return path.length > 0 ? `${name}: ${sentence}` : sentence;
}
