import { dateInLink, difference, equals } from './compare.ts';
import { DATE_STEPS, numberOf, textOf, weigh } from './convert.ts';
import type { Run } from './run.ts';
import { between, durationOf, parseDate, parseDuration, scaled, shifted, sumOf } from './time.ts';
import { type Duration, is, typeOf, type Value } from './values.ts';

type Operator = (left: Value, right: Value, run: Run) => Value;

function durationIn(value: Value): Duration | null {
  if (typeof value === 'string') return parseDuration(value);
  if (typeof value === 'number') return durationOf(0, 0, value);
  return is('duration', value) ? value : null;
}

/** `+` and `-` on a date or a duration. Undefined where the operands are neither. */
function inTime(left: Value, right: Value, sign: 1 | -1, run: Run): Value | undefined {
  if (!is('date', left) && !is('duration', left)) return undefined;
  run.spend(DATE_STEPS);
  const duration = durationIn(right);
  if (is('duration', left)) return duration ? sumOf(left, scaled(duration, sign)) : undefined;
  if (duration) return shifted(left, scaled(duration, sign));
  const other = typeof right === 'string' ? parseDate(right) : dateInLink(right);
  return sign === -1 && is('date', other) ? between(other, left) : undefined;
}

function onNumbers(sign: string, calculate: (a: number, b: number) => number): Operator {
  return (left, right, run) => {
    if (left === null || right === null) return null;
    const [a, b] = [numberOf(left), numberOf(right)];
    if (a !== null && b !== null) return calculate(a, b);
    return run.fail(`${sign} does not work on a ${typeOf(left)} and a ${typeOf(right)}`);
  };
}

const sum = onNumbers('+', (a, b) => a + b);
const remainder = onNumbers('%', (a, b) => a % b);
const less = onNumbers('-', (a, b) => a - b);
const product = onNumbers('*', (a, b) => a * b);
const quotient = onNumbers('/', (a, b) => a / b);

function plus(left: Value, right: Value, run: Run): Value {
  const time = inTime(left, right, 1, run);
  if (time !== undefined) return time;
  if (Array.isArray(left) && Array.isArray(right)) return weigh([...left, ...right], run);
  if (left === null && durationIn(right)) return null;
  if (typeof left === 'string' || typeof right === 'string') return textOf(left, run) + textOf(right, run);
  return sum(left, right, run);
}

/** All but `&&` and `||`, which may leave their right side alone. */
export const OPERATORS = new Map<string, Operator>(
  Object.entries<Operator>({
    '==': equals,
    '!=': (left, right, run) => !equals(left, right, run),
    '<': (left, right, run) => difference(left, right, run) < 0,
    '<=': (left, right, run) => difference(left, right, run) <= 0,
    '>': (left, right, run) => difference(left, right, run) > 0,
    '>=': (left, right, run) => difference(left, right, run) >= 0,
    '+': plus,
    '-': (left, right, run) => inTime(dateInLink(left), right, -1, run) ?? less(left, right, run),
    '*': (left, right, run) =>
      is('duration', left) && typeof right === 'number' ? scaled(left, right) : product(left, right, run),
    '/': (left, right, run) =>
      is('duration', left) && typeof right === 'number'
        ? scaled(left, 1 / right)
        : quotient(left, right, run),
    '%': remainder,
  }),
);

export function negated(value: Value, run: Run): Value {
  return is('duration', value) ? scaled(value, -1) : less(0, value, run);
}
