import type { Caller } from '../../../access/caller.ts';
import type { Page } from '../../../brain/queries/page-index.ts';
import { hasScope } from '../../../contract/grant.ts';

export const QUARANTINE_NOTICE = {
  code: 'page_quarantined',
  message: 'This page is only scraper junk, so its text is withheld. The owner can release it in Brainstem.',
};

/** `include_quarantined` counts only from an admin. */
export function isWithheld(page: Page, { grant }: Caller, includeQuarantined = false): boolean {
  return page.quarantined && !(includeQuarantined && hasScope(grant, 'admin'));
}
