import regexLiterals from '@jsep-plugin/regex';
import jsep from 'jsep';
import { AppError } from '../../contract/errors.ts';

/** A name or a literal knows where it is `at`. */
export type Node = { at: number } & (
  | { type: 'Literal'; value: string | number | boolean | RegExp | null; raw: string }
  | { type: 'Identifier'; name: string }
  | { type: 'ThisExpression' }
  | { type: 'ArrayExpression'; elements: (Node | null)[] }
  | { type: 'UnaryExpression'; operator: string; argument: Node }
  | { type: 'BinaryExpression'; operator: string; left: Node; right: Node }
  | { type: 'ConditionalExpression'; test: Node; consequent: Node; alternate: Node }
  | { type: 'MemberExpression'; computed: boolean; object: Node; property: Node }
  | { type: 'CallExpression'; callee: Node; arguments: Node[] }
);

/** The part of jsep's own class that is used here. Its package declares no type for it. */
declare class Jsep {
  constructor(source: string);
  readonly expr: string;
  readonly char: string;
  index: number;
  parse(): Node;
  throwError(message: string): never;
  gobbleSpaces(): void;
  gobbleExpression(): Node | false;
  gobbleExpressions(untilCode?: number): Node[];
  gobbleBinaryOp(): string | false;
  gobbleToken(): Node | false;
  gobbleTokenProperty(node: Node): Node;
  gobbleIdentifier(): Node;
  gobbleNumericLiteral(): Node;
}

const OPERATORS = new Set(['||', '&&', '==', '!=', '<', '<=', '>', '>=', '+', '-', '*', '/', '%']);
/** It would be read as a subtraction. */
const BARE_DATE = /^\d{4}-\d\d-\d\d/;
const NUMBER = /(?:\d+(?:\.\d+)?|\.\d+)(?:e[+-]?\d+)?/iy;
/** Dataview's way to write a link. A list of lists has a comma or a quote, or only numbers. */
const WIKILINK = /\[\[((?![\d.\s]*\])[^[\],"']+)\]\]/y;
const MOST_CHARS = 2000;
const MOST_DEPTH = 50;

/** What people write from habit in other languages, and how it is said here. */
const HABITS: [written: RegExp, advice: string][] = [
  [/^and\b/i, 'Write && for "and"'],
  [/^or\b/i, 'Write || for "or"'],
  [/^=/, 'Write == to compare'],
  [/^(?:in|contains|like)\b/i, 'Write a.contains(b)'],
  [/^#/, 'Write file.hasTag("name") for a tag'],
  [/^[\p{L}_]/u, 'Expected an operator. For a name with a space, write note["the name"]'],
];

jsep.plugins.register(regexLiterals);

/** jsep, made to keep places, to read one expression only, and to allow `5.isEmpty()` as Obsidian's manual does. */
class Parser extends (jsep as unknown as { Jsep: typeof Jsep }).Jsep {
  private depth = 0;

  override gobbleExpressions(untilCode?: number): Node[] {
    const node = this.gobbleExpression();
    const rest = this.expr.slice(this.index);
    if (rest !== '' && rest.charCodeAt(0) !== untilCode) {
      const [, advice] = HABITS.find(([written]) => written.test(rest)) ?? [];
      this.throwError(advice ?? `Unexpected ${this.char}`);
    }
    return node ? [node] : this.throwError('Expected an expression');
  }

  override gobbleBinaryOp(): string | false {
    const operator = super.gobbleBinaryOp();
    if (operator === '===' || operator === '!==') return operator.slice(0, 2);
    if (operator === false || OPERATORS.has(operator)) return operator;
    this.index -= operator.length;
    return this.throwError(`There is no operator ${operator}`);
  }

  override gobbleToken(): Node | false {
    this.gobbleSpaces();
    const at = this.index;
    if (++this.depth > MOST_DEPTH) this.throwError(`It is nested more than ${MOST_DEPTH} deep`);
    const node = this.gobbleWikilink() ?? super.gobbleToken();
    this.depth--;
    if (node) startOf(node).at ??= at;
    return node;
  }

  private gobbleWikilink(): Node | undefined {
    const at = this.index;
    WIKILINK.lastIndex = at;
    const [raw, target] = WIKILINK.exec(this.expr) ?? [];
    if (!raw || !target) return undefined;
    this.index += raw.length;
    const callee: Node = { type: 'Identifier', name: 'link', at };
    const argument: Node = { type: 'Literal', value: target, raw, at };
    return this.gobbleTokenProperty({ type: 'CallExpression', callee, arguments: [argument], at });
  }

  override gobbleIdentifier(): Node {
    const at = this.index;
    return { ...super.gobbleIdentifier(), at };
  }

  override gobbleNumericLiteral(): Node {
    const at = this.index;
    if (BARE_DATE.test(this.expr.slice(at))) this.throwError('Put a date in quotes, such as "2026-03-16"');
    NUMBER.lastIndex = at;
    const [raw] = NUMBER.exec(this.expr) ?? this.throwError('Unexpected .');
    this.index += raw.length;
    if (/\p{L}/u.test(this.char)) this.throwError('Put a duration in quotes, such as "7d"');
    return this.gobbleTokenProperty({ type: 'Literal', value: Number(raw), raw, at });
  }
}

/** The node that a chain of fields and calls begins with. */
function startOf(node: Node): Node {
  if (node.type === 'MemberExpression') return startOf(node.object);
  return node.type === 'CallExpression' ? startOf(node.callee) : node;
}

const CONTEXT_CHARS = 40;

/** A refusal that quotes the expression, with a mark at the place. */
export function mistake(source: string, at: number, what: string): AppError {
  const before = source.slice(Math.max(0, at - CONTEXT_CHARS), at);
  return new AppError(
    'invalid_params',
    `${what}, at character ${at + 1}: ${before}▶${source.slice(at, at + CONTEXT_CHARS)}`,
    'Write it as in Obsidian Bases, such as: rating >= 7 && file.hasTag("book") && note["due date"] < today()',
  );
}

export function parse(source: string): Node {
  if (source.length > MOST_CHARS) {
    const message = `An expression may be ${MOST_CHARS.toLocaleString('en')} characters at most.`;
    throw new AppError('too_large', message, 'Use a shorter one.');
  }
  try {
    return new Parser(source).parse();
  } catch (error) {
    const { index, description } = error as { index?: number; description?: string };
    if (index === undefined || description === undefined) throw error;
    throw mistake(source, index, description);
  }
}
