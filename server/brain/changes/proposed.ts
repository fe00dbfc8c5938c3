import type { Proposal } from '../../contract/calls/proposals.ts';

export const WHY_PROPOSED: Record<Proposal['reason'], string> = {
  inbox: 'This connection may only add to the inbox by itself',
  folders: 'It lies outside the folders that this connection may write',
  limit: 'It would take this connection past its write limit',
};

/** Ends a tool's call when its write waits for the owner, so that no tool can report that write as done. */
export class Proposed extends Error {
  /** What the client is told. */
  readonly answer: object;

  constructor(id: string, reason: Proposal['reason']) {
    super(
      `This change has NOT been made. ${WHY_PROPOSED[reason]}, so it waits for the owner, who accepts or rejects it in ` +
        'Brainstem at their computer. Tell the user so, and do not retry. whoami says what became of it.',
    );
    this.answer = { status: 'proposed', proposal_id: id, message: this.message };
  }
}
