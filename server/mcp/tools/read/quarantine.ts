export const QUARANTINE_NOTICE = {
  code: 'page_quarantined',
  message: 'This page is only scraper junk, so its text is withheld. The owner can release it in Brainstem.',
};
