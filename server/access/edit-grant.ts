import { AppError } from '../contract/errors.ts';
import { type Grant, type GrantEdit, hasScope, PROFILES, Scope } from '../contract/grant.ts';

/** The names that a grant may use. */
export interface Known {
  sources: readonly string[];
  tools: readonly string[];
}

/** Read, add to the inbox, and ask before any other change, in the given sources. */
export function defaultGrant(sources: readonly string[]): Grant {
  return {
    ...PROFILES['inbox-writer'],
    sources: [...sources],
    readFolders: [],
    writeFolders: [],
    hiddenFolders: [],
    tools: null,
    accounts: [],
    activeContent: false,
    ask: true,
    ticksTasks: false,
    editFolders: [],
  };
}

/** Each scope with those that it includes, in order. */
export function withIncluded(scopes: Scope[]): Scope[] {
  return Scope.options.filter((scope) => hasScope({ scopes }, scope));
}

function assertKnown(kind: 'source' | 'tool', named: readonly string[], known: readonly string[]): void {
  const unknown = named.find((name) => !known.includes(name));
  if (unknown === undefined) return;
  const remedy = known.length > 0 ? `Choose from: ${known.join(', ')}.` : `Add a ${kind} first.`;
  throw new AppError(`unknown_${kind}`, `There is no ${kind} called "${unknown}".`, remedy);
}

/** Applies the profile, then each field that is given. Naming `admin` means the operator's profile. */
export function editGrant(base: Grant, { profile, ...fields }: GrantEdit, known: Known): Grant {
  const given = Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== undefined));
  const preset = profile ?? (fields.scopes?.includes('admin') ? 'operator' : undefined);
  const grant: Grant = { ...base, ...(preset && PROFILES[preset]), ...given };

  const rules = [fields.readFolders, fields.writeFolders, fields.hiddenFolders, fields.editFolders].flatMap(
    (each) => each ?? [],
  );
  const sources = [...(fields.sources ?? []), ...rules.flatMap(({ source }) => source ?? [])];
  assertKnown('source', sources, known.sources);
  assertKnown('tool', fields.tools ?? [], known.tools);
  if (profile === 'coding-agent' && grant.writeFolders.length === 0)
    throw new AppError(
      'write_folder_needed',
      'A coding agent writes only in the folders named for it, and none is named.',
      'Name a write folder (--write-folder), or choose another profile.',
    );

  return { ...grant, scopes: withIncluded(grant.scopes), sources: [...new Set(grant.sources)] };
}
