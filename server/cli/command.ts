import { type Command, InvalidArgumentError } from 'commander';
import { typedPath } from '../platform/typed-path.ts';

/** The options that every command takes. */
export interface Common {
  home?: string;
  json?: boolean;
}

/** Adds a command whose help ends with an example. */
export function subcommand(parent: Command, usage: string, description: string, example: string): Command {
  return parent
    .command(usage)
    .description(description)
    .addHelpText('after', `\nExample:\n  brainstem ${example}`);
}

/** Every flag that takes a `<path>` understands quotes and `~`. */
function resolvePaths(command: Command): void {
  for (const option of command.options.filter(({ flags }) => flags.endsWith('<path>'))) {
    const typed = command.getOptionValue(option.attributeName());
    if (typed) command.setOptionValue(option.attributeName(), typedPath(typed));
  }
  if (command.parent) resolvePaths(command.parent);
}

/** Sets what a command does. It gets its own and its parents' options together, then its arguments. */
export function onRun<Options extends Common, Args extends unknown[] = []>(
  command: Command,
  run: (options: Options, ...args: Args) => Promise<void>,
): void {
  command.action(() => {
    resolvePaths(command);
    return run(
      command.optsWithGlobals<Options & Record<string, unknown>>(),
      ...(command.processedArgs as Args),
    );
  });
}

/** For a flag that may be given many times. */
export function repeated(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

export function commaList(value: string, earlier: string[] = []): string[] {
  return [...earlier, ...value.split(/[\s,]+/).filter(Boolean)];
}

export function wholeNumber(min: number, max: number): (value: string) => number {
  return (value) => {
    if (!/^\d+$/.test(value) || Number(value) < min || Number(value) > max)
      throw new InvalidArgumentError(`Use a whole number from ${min} to ${max}.`);
    return Number(value);
  };
}
