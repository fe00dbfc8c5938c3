import { capScopes, intersect, widens } from '../../access/narrow-grant.ts';
import { AppError } from '../../contract/errors.ts';
import { type Grant, PROFILES } from '../../contract/grant.ts';
import type { PastGrant, StoredClient, StoredPerson } from '../../state/clients.ts';
import type { State } from '../../state/schema.ts';
import type { Authority } from '../authority.ts';
import { endConnections } from '../connections.ts';
import { findClient } from '../lookup.ts';
import type { Trace } from '../recorder.ts';
import { Refusal } from '../refusal.ts';
import { changeGrants, type GrantChange } from '../rescope.ts';
import type { Identity } from './provider.ts';

const GMAIL_DOMAINS = ['gmail.com', 'googlemail.com'];

/** Only ASCII is folded: Unicode would turn the Kelvin sign into the k of someone else's address. */
const foldEmail = (email: string): string =>
  email.trim().replaceAll(/[A-Z]/g, (letter) => letter.toLowerCase());

function assertEmailVouchedFor(identity: Identity, { settings }: State, trace: Trace): void {
  const emailDomain = foldEmail(identity.email).split('@').at(-1) ?? '';
  const hostedDomain = foldEmail(identity.hostedDomain ?? '');
  trace.facts = { emailDomain, hostedDomain };
  // Anyone who once held an address can keep a Google account under it; Google vouches only for those it hosts.
  const fromGoogle = new URL(identity.issuer).origin === new URL(settings.addresses.googleIssuer).origin;
  const hosted = GMAIL_DOMAINS.includes(emailDomain) || hostedDomain === emailDomain;
  const check = !identity.emailVerified ? 'email_verified' : fromGoogle && !hosted ? 'hd' : null;
  if (check === null) return;
  trace.facts.check = check;
  throw new Refusal('email_unverified');
}

export function personFor(identity: Identity, state: State, trace: Trace): StoredPerson {
  assertEmailVouchedFor(identity, state, trace);
  const person = state.people.find(({ email }) => email === foldEmail(identity.email));
  if (!person) throw new Refusal('person_unknown');
  const pinned = person.identity ?? identity;
  if (pinned.issuer !== identity.issuer || pinned.subject !== identity.subject)
    throw new Refusal('identity_changed');
  return person;
}

/** The client's grant, cut to the person's profile. With no profile it leaves `whoami`, and names no source. */
export function grantFor({ profile }: Pick<StoredPerson, 'profile'>, client: StoredClient): Grant {
  const grant = { ...client.grant, accounts: [], activeContent: false, ticksTasks: false, editFolders: [] };
  if (profile === null)
    return { ...grant, scopes: [], sources: [], readFolders: [], writeFolders: [], hiddenFolders: [] };
  const { scopes, inboxOnly } = PROFILES[profile];
  // A self-registered client's inbox limit is only a default, which the owner's choice for this person replaces.
  return {
    ...capScopes(grant, scopes),
    inboxOnly: inboxOnly || (client.registration === 'by_hand' && grant.inboxOnly),
  };
}

/** A live connection's grant once its person's profile has changed from `before` to `after`. */
function followProfile(grant: Grant, before: Grant, after: Grant): Grant {
  if (!widens(before, after)) return widens(after, before) ? intersect(grant, after) : grant;
  if (grant.scopes.length > 0) return { ...grant, scopes: after.scopes, inboxOnly: after.inboxOnly };
  // Limits that the owner set for this connection outlast a time with no profile.
  const { readFolders, writeFolders, hiddenFolders, tools } = grant;
  return intersect(after, { ...after, readFolders, writeFolders, hiddenFolders, tools });
}

/** Lists a person or changes their profile, which acts on their connections at once. */
export async function putPerson(
  listing: Omit<StoredPerson, 'identity'>,
  authority: Authority,
): Promise<StoredPerson> {
  if (listing.profile === 'coding-agent')
    throw new AppError(
      'write_folder_needed',
      'A coding agent needs a write folder, which a person cannot be given beforehand.',
      'Choose another profile, and limit their connection once they have signed in.',
    );
  const { state } = authority.store;
  const email = foldEmail(listing.email);
  const before = state.people.find((each) => each.email === email);
  const person = { ...listing, email, identity: before?.identity ?? null };

  function followed(held: PastGrant): Grant | undefined {
    const client = findClient(state, held.clientId);
    if (held.person !== email || !before || !client) return undefined;
    const grant = followProfile(held.grant, grantFor(before, client), grantFor(person, client));
    return person.isOwner ? grant : { ...grant, accounts: [] };
  }
  const edits = state.connections.flatMap((connection): GrantChange[] => {
    const grant = followed(connection);
    return grant ? [{ connection, grant }] : [];
  });
  const pastGrants = state.pastGrants.map((past) => ({ ...past, grant: followed(past) ?? past.grant }));
  const people = before
    ? state.people.map((each) => (each === before ? person : each))
    : [...state.people, person];
  await changeGrants(edits, (draft) => Object.assign(draft, { people, pastGrants }), authority);
  return person;
}

export async function addPerson(
  listing: Omit<StoredPerson, 'identity'>,
  authority: Authority,
): Promise<StoredPerson> {
  const email = foldEmail(listing.email);
  if (authority.store.state.people.some((each) => each.email === email))
    throw new AppError(
      'already_listed',
      `${email} is already listed, and keeps the same rights.`,
      'To change them, choose others in the list of people (--profile).',
    );
  return putPerson(listing, authority);
}

export async function removePerson(typed: string, authority: Authority): Promise<void> {
  const { store } = authority;
  const email = foldEmail(typed);
  if (!store.state.people.some((each) => each.email === email))
    throw new AppError(
      'not_found',
      `${typed} is not listed.`,
      'See who is with `brainstem mcp admin people`.',
    );
  await Promise.all([
    endConnections(
      store.state.connections.filter(({ person }) => person === email),
      'owner',
      authority,
    ),
    store.update((draft) => {
      draft.people = draft.people.filter((each) => each.email !== email);
      draft.pastGrants = draft.pastGrants.filter(({ person }) => person !== email);
    }),
  ]);
}
