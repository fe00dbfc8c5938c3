import { z } from 'zod';

export const SourceId = z
  .string()
  .regex(/^[a-z0-9](?:[a-z0-9-]{0,30}[a-z0-9])?$/, 'use 1 to 32 of a-z, 0-9 and inner hyphens');

export const Scope = z.enum(['read', 'write', 'admin']);
export type Scope = z.infer<typeof Scope>;

export const Profile = z.enum(['memory-reader', 'inbox-writer', 'memory-writer', 'coding-agent', 'operator']);
export type Profile = z.infer<typeof Profile>;

export const Account = z.enum(['gmail', 'calendar', 'github']);
export type Account = z.infer<typeof Account>;

/** A folder as a person types it: either slash, and stray ones at the ends, mean the same. */
export const FolderPath = z
  .string()
  .max(1024)
  .transform((typed) => typed.split(/[\\/]/).filter((segment) => segment !== '' && segment !== '.'))
  .refine((segments) => !segments.includes('..'), 'a folder is named from its source down, without ".."')
  .transform((segments) => segments.join('/'));

/** A folder and all below it. A null `source` means each source; an empty `path` is the whole source. */
export const FolderRule = z.object({ source: SourceId.nullable(), path: FolderPath });
export type FolderRule = z.infer<typeof FolderRule>;

/** A rule as people and models read it: `work:Projects`, or `Projects` for each source. */
export function spellFolderRule({ source, path }: FolderRule): string {
  return source ? `${source}:${path}` : path;
}

export const Grant = z.object({
  /** Empty leaves only `whoami`. */
  scopes: z.array(Scope),
  sources: z.array(SourceId),
  /** Empty means every folder of the sources. */
  readFolders: z.array(FolderRule),
  /** Empty means every folder that can be read. */
  writeFolders: z.array(FolderRule),
  hiddenFolders: z.array(FolderRule),
  /** Writes may only create and append, in the inbox folder and today's daily note. */
  inboxOnly: z.boolean(),
  /** Null means every tool that the scopes allow. */
  tools: z.array(z.string()).nullable(),
  accounts: z.array(Account),
  /** Writes may add what the owner's editor would load or run. */
  activeContent: z.boolean(),
  /** A write beyond the inbox limit, the write folders or the write limit waits for the owner, and is not refused. */
  ask: z.boolean(),
  /** While it asks, it need not ask to update a task. */
  ticksTasks: z.boolean(),
  /** While it asks, it need not ask to create or edit a page in these. Empty means nowhere. */
  editFolders: z.array(FolderRule),
});
export type Grant = z.infer<typeof Grant>;

/** A change to a grant: the profile applies first, then each field that is given. */
export const GrantEdit = Grant.partial().extend({ profile: Profile.optional() });
export type GrantEdit = z.infer<typeof GrantEdit>;

/** Whether to refuse an edit that starts to hide a folder that is not there. A command may name one yet to be made. */
export const HidesOnlyExisting = z.boolean().default(false);

/** A profile that promises no edits takes back those that needed no asking. */
const NO_EXCEPTIONS = { ticksTasks: false, editFolders: [] };

/** What each profile sets. Sources, folders, tools and accounts are chosen beside it. */
export const PROFILES: Record<Profile, Pick<Grant, 'scopes' | 'inboxOnly'> & Partial<Grant>> = {
  'memory-reader': { scopes: ['read'], inboxOnly: false, ...NO_EXCEPTIONS },
  'inbox-writer': { scopes: ['read', 'write'], inboxOnly: true, ...NO_EXCEPTIONS },
  'memory-writer': { scopes: ['read', 'write'], inboxOnly: false },
  'coding-agent': { scopes: ['read', 'write'], inboxOnly: false },
  operator: { scopes: ['read', 'write', 'admin'], inboxOnly: false },
};

/** Write includes read, and admin includes both. */
export function hasScope({ scopes }: Pick<Grant, 'scopes'>, needed: Scope): boolean {
  return scopes.some((held) => Scope.options.indexOf(held) >= Scope.options.indexOf(needed));
}

/** A grant that cannot write never asks. */
export function asks(grant: Grant): boolean {
  return grant.ask && hasScope(grant, 'write');
}

/** The profile that describes a grant best, or null when it holds no scope. */
export function profileOf(grant: Grant): Profile | null {
  if (hasScope(grant, 'admin')) return 'operator';
  if (!hasScope(grant, 'write')) return hasScope(grant, 'read') ? 'memory-reader' : null;
  if (grant.inboxOnly) return 'inbox-writer';
  return grant.writeFolders.length > 0 ? 'coding-agent' : 'memory-writer';
}

/** Consent warns of this: what a stranger mails can then steer what is written. */
export function readsMailAndWrites(grant: Grant): boolean {
  return grant.accounts.includes('gmail') && hasScope(grant, 'write');
}
