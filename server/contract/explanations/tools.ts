const CLIENT_RETRIES = 'Nothing was changed. The client was told the cause, and usually corrects itself.';

const slip = (message: string): { message: string; remedy: string } => ({ message, remedy: CLIENT_RETRIES });

/** What a tool's refusal means for the owner. Unlike the client's own message, it may say that something is hidden. */
export const TOOL_EXPLANATIONS: Record<string, { message: string; remedy: string }> = {
  invalid_params: slip("The client's arguments were not valid."),
  ambiguous_id: slip('The client named a slug that several pages have.'),
  revision_required: slip('The client tried to replace text without saying which revision it had read.'),
  revision_conflict: slip(
    'The page changed after the client read it, the client had read only a part, or your editor kept saving it.',
  ),
  request_id_reused: slip('The client used one request id for two different writes.'),
  edit_no_match: slip('The text that the client wanted to replace is not in the page.'),
  edit_ambiguous: slip('The text that the client wanted to replace is in the page more than once.'),
  heading_not_found: slip('The client named a heading that the page does not have.'),
  heading_ambiguous: slip(
    'The client named a heading that the page has more than once, or whose section has no clear end.',
  ),
  version_not_found: slip('The client named a version that the page does not have.'),
  source_not_found: slip(
    'The client named a source that does not exist, or that this connection was not given.',
  ),
  page_exists: slip('The client tried to put a page where another already is.'),
  page_too_large: slip('The client tried to write a file of more than 5 MB.'),
  link_not_rewritable: slip('The client tried to move a page to a name that its links cannot hold.'),
  page_not_found: {
    message: 'The page does not exist, is private, or lies outside the folders of this connection.',
    remedy: 'If the client should see it, check its folders under Connections.',
  },
  not_found: {
    message:
      'The file, fact, mail or issue does not exist, lies outside the folders of this connection, or belongs to a hidden page.',
    remedy: 'If the client should see it, check its folders under Connections.',
  },
  permission_denied: {
    message:
      'The client tried to write outside its folders, in one that is hidden or never shared, over a private page, or beyond adding to the inbox, or it asked for a file with a secret in it.',
    remedy:
      'Nothing was changed. If it should write there, check its rights under Connections. No right opens a folder that is never shared, not even the inbox: untick it, or choose another inbox, under Sources.',
  },
  protected_text: {
    message: 'The write would have disturbed private rows or a masked secret, or lifted a quarantine.',
    remedy:
      'Nothing was changed. A secret must be changed by you, or released under Sources. Otherwise check that the facts table still has its begin and end lines.',
  },
  active_content: {
    message: 'The write held something that your editor would load or run, such as a remote image.',
    remedy: 'Nothing was changed. You can allow such content for this connection under Connections.',
  },
  move_widens_access: {
    message: 'The move would have shown the page to a client that cannot see it now.',
    remedy: 'Move the page yourself if that is what you want.',
  },
  page_quarantined: {
    message: 'The client tried to change a page that is quarantined as scraper junk.',
    remedy: 'Release the page under Sources if it is a real note.',
  },
  invalid_frontmatter: {
    message: "The page's frontmatter is not valid YAML, so a property could not be set.",
    remedy: 'Correct the frontmatter in your editor.',
  },
  page_unreadable: {
    message: 'The page cannot be read, is not UTF-8, or is over 10 MB.',
    remedy: 'Sources names the file and the cause.',
  },
  attachment_too_large: {
    message: 'The client asked for an image or PDF of more than 10 MB.',
    remedy: 'Attach the file to the chat yourself, or save a smaller copy.',
  },
  writes_paused: {
    message: 'The connection met its write limit.',
    remedy: 'Review its changes on the Changes screen, then allow more or undo them.',
  },
  too_many_proposals: {
    message: 'The write needed your approval, and too many proposals, or too large ones, were waiting.',
    remedy: 'Accept or reject those on the Changes screen.',
  },
  proposal_rejected: slip('The client repeated a request that you had rejected.'),
  still_indexing: {
    message: 'The client tried to move a page before all links were indexed.',
    remedy: 'It can retry once indexing is done.',
  },
  source_unavailable: {
    message: "The source's folder, or a part of it, cannot be found or read.",
    remedy: 'Sources says why, and what to do.',
  },
  activity_damaged: {
    message: 'The file activity.db in the data folder is damaged.',
    remedy: 'Quit Brainstem and move the file away. It then starts without the request log and undo history.',
  },
  disk_full: { message: 'A disk is full, so the write was not made.', remedy: 'Free some space.' },
  read_only: {
    message: 'The page or its folder is read-only, so the write was not made.',
    remedy: 'Make it writable if clients should change it.',
  },
  write_failed: { message: 'The disk refused the write.', remedy: 'Check the disk and its free space.' },
  unavailable: {
    message:
      'Google or GitHub did not answer an account tool, or a write arrived while Brainstem was stopping.',
    remedy: "The client can retry. If it keeps failing, check this computer's connection.",
  },
};
