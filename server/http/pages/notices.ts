import type { EditorLink } from '../../contract/calls/pages.ts';
import type { Refusal } from '../../oauth/refusal.ts';
import { html, type Html } from './html.ts';
import type { Page } from './layout.ts';

/** Remedies mark commands with backticks. */
function withCommands(text: string): Html[] {
  return text.split('`').map((part, index) => (index % 2 === 1 ? html`<code>${part}</code>` : html`${part}`));
}

export function refusalPage(refusal: Refusal, back?: { name: string; url: string }): Page {
  return {
    title:
      refusal.code === 'request_finished' ? 'Nothing more to do here' : 'This connection did not go through',
    body: html`<p>${refusal.message}</p>
      <p>${withCommands(refusal.remedy)}</p>
      ${back && html`<p class="actions"><a class="button primary" href="${back.url}">Back to ${back.name}</a></p>`}
      <footer>Reason: <code>${refusal.code}</code></footer>`,
  };
}

/** Without `inEditor` it is the same for every reference, real or not, so it reveals nothing. */
export function citationPage(atDesk: string, inEditor: EditorLink | null): Page {
  return {
    title: 'This link points to a private note',
    body: html`<p>
        Its text is not on the web. If it is yours, open it on the computer where Brainstem
        runs${inEditor && html`, or in ${inEditor.editor} on a device that has your notes`}.
      </p>
      <p class="actions">
        <a class="button primary" href="${atDesk}">Open in Brainstem</a>
        ${inEditor && html`<a class="button" href="${inEditor.url}">Open in ${inEditor.editor}</a>`}
      </p>`,
  };
}
