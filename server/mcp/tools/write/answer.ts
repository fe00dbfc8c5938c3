import type { BrainView } from '../../../brain/view/view.ts';
import type { Written } from '../../../brain/changes/plan/job.ts';
import type { Origin } from '../../../brain/changes/client-writes.ts';
import type { Templated } from '../../../brain/changes/plan/templates.ts';

export interface WriteAnswer {
  status: string;
  slug: string;
  source_id: string;
  revision: string;
  id: string;
  url: string;
}

export function originOf(tool: string, input: { request_id?: string | undefined }): Origin {
  return { tool, requestId: input.request_id, request: input };
}

/** The statuses are GBrain's. */
export function answerOf(view: BrainView, page: Written<unknown>, status: string): WriteAnswer {
  const { slug, source, revision, changed } = page;
  return { status: changed ? status : 'skipped', slug, source_id: source, revision, ...view.cite(page) };
}

/** What a new page's template left for the client to know. */
export function templateNotes(templated: Templated | undefined): { unfilled?: string[]; notice?: string } {
  if (templated?.isPrivate)
    return {
      notice: 'Saved. Its template makes this note private, so you cannot read it or add to it again.',
    };
  if (!templated?.unfilled.length) return {};
  return {
    unfilled: templated.unfilled,
    notice: "These parts of the template are in the page as written. No template's code is run.",
  };
}
