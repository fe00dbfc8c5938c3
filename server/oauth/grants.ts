import { defaultGrant, editGrant } from '../access/edit-grant.ts';
import { assertTakesEffect, type Edited } from '../access/idle-rights.ts';
import { withoutSource } from '../access/narrow-grant.ts';
import { AppError } from '../contract/errors.ts';
import type { Grant, GrantEdit } from '../contract/grant.ts';
import { toolsAfter, type Transport } from '../contract/permission.ts';
import { TOOLS } from '../mcp/tools/index.ts';
import { grantHolders } from '../state/clients.ts';
import type { State } from '../state/schema.ts';
import type { Store } from '../state/store.ts';

const sourceIds = ({ sources }: State): string[] => sources.map(({ id }) => id);

/** The default, on today's sources. */
export function startingGrant(state: State): Grant {
  return defaultGrant(sourceIds(state));
}

/** An account that is given brings its tools, unless the same edit says which tools. */
export function applyEdit(base: Grant, edit: GrantEdit, state: State): Grant {
  const grant = editGrant(base, edit, { sources: sourceIds(state), tools: TOOLS.map(({ name }) => name) });
  if (edit.tools !== undefined) return grant;
  const before = { transport: 'oauth' as const, grant: { ...grant, accounts: base.accounts } };
  return { ...grant, tools: toolsAfter(TOOLS, before, { accounts: grant.accounts }) };
}

export function assertEditTakesEffect(
  bases: Grant[],
  edit: GrantEdit,
  state: State,
  transport: Transport = 'oauth',
): void {
  const edits = bases.map((before): Edited => ({ transport, before, grant: applyEdit(before, edit, state) }));
  assertTakesEffect(edits, { sources: state.sources, tools: TOOLS });
}

/** The first grant of a new client or connection. */
export function newGrant(base: Grant, edit: GrantEdit, state: State): Grant {
  assertEditTakesEffect([base], edit, state);
  return applyEdit(base, edit, state);
}

/** For a client with no connection: approval starts with no accounts, so one given now would be dropped. */
export function assertNoAccounts({ accounts = [] }: GrantEdit): void {
  if (accounts.length > 0)
    throw new AppError(
      'no_effect',
      'An account (--accounts) would allow nothing: it is given to a connection, and this client has none yet.',
      'Give it when you approve the app.',
    );
}

/** Takes a removed source out of every grant, in the same write, so that a new one under its id is not gained. */
export function forgetRemovedSources(store: Store): () => void {
  return store.onChange((state, before) => {
    if (state.sources === before.sources) return;
    const removed = sourceIds(before).filter((id) => !sourceIds(state).includes(id));
    if (removed.length === 0) return;
    const saving = store.update((draft) => {
      for (const holder of grantHolders(draft)) holder.grant = removed.reduce(withoutSource, holder.grant);
    });
    // Whoever removed the source waits for the same write, and hears if it fails.
    saving.catch(() => {});
  });
}
