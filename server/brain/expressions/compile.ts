import { AppError } from '../../contract/errors.ts';
import { compilePattern } from '../pattern.ts';
import { weigh } from './convert.ts';
import { FILE_FIELDS, fieldOf, propertiesOf } from './fields.ts';
import { FUNCTIONS } from './functions.ts';
import { LOOPS } from './list-methods.ts';
import { callMethod, METHOD_NAMES } from './methods.ts';
import { nearMiss } from './near-miss.ts';
import { negated, OPERATORS } from './operators.ts';
import { mistake, type Node, parse } from './parse.ts';
import type { Evaluate } from './run.ts';
import { fileValue, isTruthy, listOf, type Pattern, type Value } from './values.ts';

type NodeOf<Type> = Extract<Node, { type: Type }>;

/** Turns the expressions of one call into functions. It throws at a mistake that needs no page to be seen. */
export interface Compiler {
  compile: (source: string) => Evaluate;
  /** The properties that the expressions name. */
  properties: Set<string>;
  /** All that has been compiled, formulas too. */
  sources: string[];
}

/** Given only to the expressions of a base, which may use `this` and `formula`. */
export type Formulas = ReadonlyMap<string, string | null>;

interface Scope {
  source: string;
  isInLoop: boolean;
  /** Those of all the call's expressions. */
  patterns: Node[];
  properties: Set<string>;
  /** Undefined outside a base. */
  formula: ((name: string) => Evaluate | string) | undefined;
}

const MOST_FORMULA_DEPTH = 10;
const MOST_PATTERNS = 20;
/** A step stands for about one node, and a node for about this many characters. */
const CHARS_PER_NODE = 8;
const FROM_JAVASCRIPT = new Map([
  ['includes', 'contains'],
  ['toLowerCase', 'lower'],
]);
const NOTHING: Evaluate = () => null;

function unknown(
  { source }: Scope,
  { name, at }: NodeOf<'Identifier'>,
  what: string,
  known: string[],
): AppError {
  const meant = nearMiss(FROM_JAVASCRIPT.get(name) ?? name, known);
  return mistake(source, at, `Cannot find ${what} "${name}"${meant ? ` (did you mean ${meant}?)` : ''}`);
}

function patternOf(node: NodeOf<'Literal'>, { source, flags }: RegExp, scope: Scope): Pattern {
  scope.patterns.push(node);
  if (scope.patterns.length > MOST_PATTERNS)
    throw mistake(scope.source, node.at, `The limit is ${MOST_PATTERNS} patterns`);
  const modes = `(?${flags.includes('s') ? 's' : ''}${flags.includes('m') ? 'm' : '-m'})`;
  try {
    const compiled = compilePattern(modes + source, { regex: true, caseSensitive: !flags.includes('i') });
    return { type: 'regexp', written: node.raw, compiled, isGlobal: flags.includes('g') };
  } catch (error) {
    if (!(error instanceof AppError)) throw error;
    throw mistake(scope.source, node.at, error.message.replace(/\.$/, ''));
  }
}

function property(name: string, scope: Scope): Evaluate {
  scope.properties.add(name);
  return (run) => run.property(run.row, name);
}

function identifier({ name }: NodeOf<'Identifier'>, scope: Scope): Evaluate {
  if (scope.isInLoop && (name === 'value' || name === 'index' || name === 'acc'))
    return (run) => run.item[name];
  if (name === 'file') return (run) => fileValue(run.row);
  if (name === 'note') return (run) => propertiesOf(run.row, run);
  return property(name, scope);
}

/** `file.x`, `note.x` and `formula.x`, whose names can be checked now. */
function qualified(owner: string, field: NodeOf<'Identifier'>, scope: Scope): Evaluate | undefined {
  if (owner === 'note') return property(field.name, scope);
  if (owner === 'formula' && scope.formula) {
    const formula = scope.formula(field.name);
    if (typeof formula === 'string') throw mistake(scope.source, field.at, formula);
    return formula;
  }
  if (owner !== 'file') return undefined;
  const read = FILE_FIELDS.get(field.name);
  if (!read) throw unknown(scope, field, 'file field', [...FILE_FIELDS.keys()]);
  return (run) => read(run.row, run);
}

function member({ object, property: key, computed }: NodeOf<'MemberExpression'>, scope: Scope): Evaluate {
  const written = key.type === 'Identifier' && !computed ? key.name : key.type === 'Literal' && key.value;
  const name = typeof written === 'string' ? written : undefined;
  if (name !== undefined && object.type === 'Identifier') {
    const known = qualified(object.name, { type: 'Identifier', name, at: key.at }, scope);
    if (known) return known;
  }
  const owner = build(object, scope);
  const field = name === undefined ? build(key, scope) : () => name;
  return (run) => fieldOf(owner(run), field(run), run);
}

function choice(test = NOTHING, ifTrue = NOTHING, ifFalse = NOTHING): Evaluate {
  return (run) => (isTruthy(test(run)) ? ifTrue(run) : ifFalse(run));
}

function functionCall(name: NodeOf<'Identifier'>, args: Evaluate[], scope: Scope): Evaluate {
  if (name.name === 'if') return choice(...args);
  const call = FUNCTIONS.get(name.name);
  if (call) return (run) => call(run, ...args.map((arg) => arg(run)));
  if (!METHOD_NAMES.has(name.name)) throw unknown(scope, name, 'function', ['if', ...FUNCTIONS.keys()]);
  throw mistake(scope.source, name.at, `Call ${name.name} on a value, as in x.${name.name}(…)`);
}

function methodCall(subject: Evaluate, name: NodeOf<'Identifier'>, nodes: Node[], scope: Scope): Evaluate {
  const loop = LOOPS.get(name.name);
  if (!loop && !METHOD_NAMES.has(name.name))
    throw unknown(scope, name, 'function', [...METHOD_NAMES, ...LOOPS.keys()]);
  const args = nodes.map((node, at) => build(node, loop && at === 0 ? { ...scope, isInLoop: true } : scope));
  if (!loop) {
    return (run) => {
      const values = args.map((arg) => arg(run));
      return callMethod(run, subject(run), name.name, values);
    };
  }
  const [body = NOTHING, start = NOTHING] = args;
  const paidBody = paidFor(body, scope.source);
  return (run) => {
    const list = subject(run);
    return list === null ? null : loop(run, listOf(list), paidBody, start(run));
  };
}

function call({ callee, arguments: nodes }: NodeOf<'CallExpression'>, scope: Scope): Evaluate {
  if (callee.type === 'MemberExpression' && !callee.computed && callee.property.type === 'Identifier')
    return methodCall(build(callee.object, scope), callee.property, nodes, scope);
  if (callee.type !== 'Identifier')
    throw mistake(scope.source, callee.at ?? 0, 'Only a function can be called');
  const args = nodes.map((node) => build(node, scope));
  return functionCall(callee, args, scope);
}

function binary(node: NodeOf<'BinaryExpression'>, scope: Scope): Evaluate {
  const [left, right] = [build(node.left, scope), build(node.right, scope)];
  const operate = OPERATORS.get(node.operator);
  if (operate) return (run) => operate(left(run), right(run), run);
  if (node.operator === '&&') return (run) => isTruthy(left(run)) && isTruthy(right(run));
  return (run) => isTruthy(left(run)) || isTruthy(right(run));
}

function unary({ operator, argument, at }: NodeOf<'UnaryExpression'>, scope: Scope): Evaluate {
  const operand = build(argument, scope);
  if (operator === '!') return (run) => !isTruthy(operand(run));
  if (operator === '-') return (run) => negated(operand(run), run);
  throw mistake(scope.source, at, `There is no operator ${operator}`);
}

/** Whether a node has one value for all pages, as `today() - "7d"` has. */
function isConstant(node: Node): boolean {
  if (node.type === 'BinaryExpression') return isConstant(node.left) && isConstant(node.right);
  if (node.type !== 'CallExpression') return node.type === 'Literal';
  const name = node.callee.type === 'Identifier' ? node.callee.name : '';
  return ['date', 'duration', 'now', 'today'].includes(name) && node.arguments.every(isConstant);
}

function once(evaluate: Evaluate): Evaluate {
  let value: Value | undefined;
  return (run) => (value ??= evaluate(run));
}

function build(node: Node, scope: Scope): Evaluate {
  switch (node.type) {
    case 'Literal': {
      const value = node.value instanceof RegExp ? patternOf(node, node.value, scope) : node.value;
      return () => value;
    }
    case 'Identifier':
      return identifier(node, scope);
    case 'ThisExpression':
      if (!scope.formula) throw mistake(scope.source, node.at, 'Only a base has "this". Write file("Name")');
      return (run) => fileValue(run.self ?? run.row);
    case 'ArrayExpression': {
      const items = node.elements.map((element) => (element ? build(element, scope) : NOTHING));
      return (run) => items.map((item) => weigh(item(run), run));
    }
    case 'UnaryExpression':
      return unary(node, scope);
    case 'BinaryExpression':
      return isConstant(node) ? once(binary(node, scope)) : binary(node, scope);
    case 'ConditionalExpression':
      return choice(build(node.test, scope), build(node.consequent, scope), build(node.alternate, scope));
    case 'MemberExpression':
      return member(node, scope);
    case 'CallExpression':
      return isConstant(node) ? once(call(node, scope)) : call(node, scope);
  }
}

/** The nodes of an expression are paid for all at once, which is quicker than counting each. */
function paidFor(evaluate: Evaluate, source: string): Evaluate {
  const steps = source.length / CHARS_PER_NODE;
  return (run) => {
    run.spend(steps);
    return evaluate(run);
  };
}

export function createCompiler(formulas?: Formulas): Compiler {
  const properties = new Set<string>();
  const compiled = new Map<string, Evaluate>();
  const sources: string[] = [];
  const patterns: Node[] = [];
  const unfinished: string[] = [];

  function compile(source: string): Evaluate {
    sources.push(source);
    const scope = { source, isInLoop: false, patterns, properties, formula: formulas && formula };
    return paidFor(build(parse(source), scope), source);
  }

  /** The formula, or else what is wrong with naming it. */
  function formula(name: string): Evaluate | string {
    const source = formulas?.get(name);
    // Obsidian leaves a deleted formula's name in the views, and shows an empty column.
    if (!source?.trim()) return NOTHING;
    if (unfinished.includes(name)) return `The formula "${name}" refers to itself`;
    if (unfinished.length === MOST_FORMULA_DEPTH)
      return `Formulas are nested more than ${MOST_FORMULA_DEPTH} deep`;
    unfinished.push(name);
    try {
      const evaluate = compiled.get(name) ?? compile(source);
      compiled.set(name, evaluate);
      return (run) => {
        if (!run.formulas.has(name)) run.formulas.set(name, evaluate(run));
        return run.formulas.get(name) ?? null;
      };
    } finally {
      unfinished.pop();
    }
  }

  return { compile, properties, sources };
}
