import { readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { inspect } from 'node:util';
import { AppError } from '../contract/errors.ts';
import { unlessMissing, whenLetGo, writePrivateFile } from './files.ts';

/** A value that shows nothing when it is printed or serialised. */
export class Secret {
  readonly #value: string;

  constructor(value: string) {
    this.#value = value;
  }

  reveal(): string {
    return this.#value;
  }

  toString(): string {
    return '[secret]';
  }

  toJSON(): string {
    return this.toString();
  }

  [inspect.custom](): string {
    return this.toString();
  }
}

/** The desktop's keychain, where it really protects. */
export interface Sealer {
  /** Null when there is no keychain that protects. */
  seal(plain: string): Promise<Buffer | null>;
  unseal(sealed: Buffer): Promise<string>;
}

/** Third-party tokens, one 0600 file each in the data folder. */
export interface Secrets {
  /** Throws `secret_sealed` for one that cannot be opened, and leaves it in place. */
  get(name: string): Promise<Secret | null>;
  set(name: string, value: string): Promise<void>;
  delete(name: string): Promise<void>;
}

const SEALED = 'sealed:';
const PLAIN = 'plain:';

export function openSecrets(home: string, sealer?: Sealer): Secrets {
  const pathOf = (name: string): string => join(home, `${name}.secret`);

  return {
    async get(name) {
      const saved = await unlessMissing(readFile(pathOf(name), 'utf8'));
      if (saved === null) return null;
      if (saved.startsWith(PLAIN)) return new Secret(saved.slice(PLAIN.length));
      const opened = await sealer
        ?.unseal(Buffer.from(saved.slice(SEALED.length), 'base64'))
        .catch(() => undefined);
      if (opened !== undefined) return new Secret(opened);
      throw new AppError(
        'secret_sealed',
        `The saved ${name} token is sealed by the desktop's keychain, which cannot be opened here.`,
        'Run the tray app with the keychain unlocked, or enter the token again.',
      );
    },
    async set(name, value) {
      const sealed = await sealer?.seal(value);
      await writePrivateFile(pathOf(name), sealed ? SEALED + sealed.toString('base64') : PLAIN + value);
    },
    delete: (name) => whenLetGo(() => rm(pathOf(name), { force: true })),
  };
}
