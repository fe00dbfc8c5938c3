import type { ConsentRequest } from '../../contract/calls/consent.ts';
import { type Grant, hasScope } from '../../contract/grant.ts';
import { LINK_DAYS, type LinkProfile } from '../../oauth/consent/login-link.ts';
import { SIGN_IN_DAYS } from '../../oauth/sign-in/sign-in.ts';
import { html, type Html } from './html.ts';
import { hiddenFields, type Page } from './layout.ts';

const RIGHTS: Record<LinkProfile, [name: string, meaning: string]> = {
  'memory-reader': ['Read', 'It can search and read, and change nothing.'],
  'inbox-writer': ['Read, and add to the inbox', 'It can also add notes, but not change what is there.'],
  'memory-writer': ['Read and write', 'It can also edit, move and delete. Every change can be undone.'],
};

interface ConsentForm {
  shown: ConsentRequest;
  formFields: Record<string, string>;
}

function consentPage({ shown, formFields }: ConsentForm, action: string, rights: Html, accept: string): Page {
  const where = shown.loopbackOnly
    ? html`a program on this computer (<strong>${shown.redirectHost}</strong>)`
    : html`<strong>${shown.redirectHost}</strong>`;
  return {
    title: `Let ${shown.clientName} use your notes?`,
    body: html`<p>Access goes to ${where}.</p>
      <form method="post" action="${action}">
        ${hiddenFields(formFields)} ${rights}
        ${
          shown.warning &&
          html`<div class="warning">
            <p>${shown.warning}</p>
            <label
              ><input type="checkbox" name="confirmed" value="yes" required /> I started this myself</label
            >
          </div>`
        }
        <div class="actions">
          <button class="primary" name="decision" value="approve">${accept}</button>
          <button name="decision" value="deny" formnovalidate>Deny</button>
        </div>
      </form>`,
  };
}

function presetOf(grant: Grant): LinkProfile {
  if (!hasScope(grant, 'write')) return 'memory-reader';
  return grant.inboxOnly ? 'inbox-writer' : 'memory-writer';
}

export function loginLinkPage(form: ConsentForm, profiles: LinkProfile[]): Page {
  const { grant, returning } = form.shown;
  const choices = profiles.map((profile) => {
    const [name, meaning] = RIGHTS[profile];
    return html`<label>
      <input type="radio" name="profile" value="${profile}" ${profile === presetOf(grant) && 'checked'} />
      <span>${name} <small>${meaning}</small></span>
    </label>`;
  });
  const spans = LINK_DAYS.map(
    (days) =>
      html`<option value="${days}" ${days === LINK_DAYS.at(-1) && 'selected'}>
        ${days} ${days > 1 ? 'days' : 'day'}
      </option>`,
  );
  const rights = html`<fieldset>
      <legend>What it may do</legend>
      <small>Sources: ${grant.sources.join(', ') || 'none'}</small>
      ${returning && html`<p>${returning}</p>`} ${choices}
    </fieldset>
    <label
      >Stay connected for
      <select name="days">
        ${spans}
      </select></label
    >`;
  return consentPage(form, '/approve', rights, 'Approve');
}

/** Whoever sees this has proved nothing yet, so it names no source. */
export function signInPage(form: ConsentForm, providerHost: string): Page {
  const asks = form.shown.requestedScopes.includes('write') ? 'read and write' : 'read';
  const rights = html`<p>
    It asks to ${asks}. It gets at most what the owner has set for you, for ${SIGN_IN_DAYS} days.
  </p>`;
  return consentPage(form, '/sign-in', rights, `Continue to ${providerHost}`);
}
