import type { ConsentRequest, PendingRequest } from '../../../server/contract/calls/consent.ts';
import { hasScope, type Scope } from '../../../server/contract/grant.ts';
import type { Draft, DraftName } from '../../ui/drafts.ts';
import type { GrantDraft } from '../grant/grant-draft.ts';

export interface Choices extends GrantDraft {
  days: number;
}

const titleFor = ({ clientName }: PendingRequest): string => `The rights to approve for ${clientName}`;

/** Named for the app and not the request, so that the limits still stand when an expired request is made again. */
export function consentDraft(request: ConsentRequest): DraftName {
  return { key: `consent ${request.redirectHost} ${request.clientName}`, title: titleFor(request) };
}

/** Until its code is typed, a request shows only the name of its app. */
export function draftsFor(request: PendingRequest, drafts: Draft[]): Draft[] {
  return drafts.filter(({ title }) => title === titleFor(request));
}

/** The choices may have been made for an earlier request, which asked for more than this one. */
export function cutToScopes(choices: Choices, asked: Scope[]): Choices {
  const isAsked = (scope: Scope): boolean => hasScope({ scopes: asked }, scope);
  const edits = { ...choices.edits };
  if (edits.scopes) edits.scopes = edits.scopes.filter(isAsked);
  if (!isAsked('write'))
    for (const right of ['writeFolders', 'editFolders', 'ticksTasks', 'activeContent'] as const)
      delete edits[right];
  return { ...choices, edits };
}
