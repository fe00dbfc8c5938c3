import { addTimelineEntry } from '../../../markdown/add-timeline-entry.ts';
import { addFact, retireFacts } from '../../../markdown/edit-facts.ts';
import { factsOf } from '../../../markdown/facts.ts';
import { visibleText } from '../../../markdown/hidden-spans.ts';
import { appendUnder } from '../../../markdown/merge-into.ts';
import { type Dialect, parsePage, parseText } from '../../../markdown/parse-page.ts';
import { renameTag } from '../../../markdown/rename-tag.ts';
import { type LinkMarks, linkMarksOf, rewriteLinksOf } from '../../../markdown/rewrite-links.ts';
import { setProperties } from '../../../markdown/set-properties.ts';
import type { Task } from '../../../markdown/tasks.ts';
import type { updateTask } from '../../../markdown/update-task.ts';
import { isReleasedBy, type SecretReleases } from '../../catalog/secrets.ts';
import { localDay } from '../../local-day.ts';
import { factKey, isActive } from '../fact-identity.ts';
import { descendantsAmong } from './descendants.ts';
import { editedText } from './edited-text.ts';
import { assertNoSideEffect, guardedFileText } from './guard-text.ts';
import { merge } from './merge.ts';
import { uncoveredBy } from './uncovered.ts';

/** The steps of planning that take a second on a very long page. They get and give only plain data. */
export const TEXT_WORK = {
  addFact,
  addTimelineEntry,
  appendUnder,
  assertNoSideEffect,
  descendantsAmong,
  editedText,
  factsOf,
  guardedFileText,
  linkMarksOf,
  merge,
  renameTag,
  setProperties,
  uncoveredBy,
  isPrivate: (fileText: string, path: string): boolean => parsePage(fileText, path).private,
  /** `targets` has the new target of a link by its start. */
  relinked: (marks: LinkMarks, targets: Map<number, string | undefined>, dialect: Dialect): string =>
    rewriteLinksOf(marks, ({ start }) => targets.get(start), dialect),
  retireFact: (text: string, key: string, reason: string, now: number): string =>
    retireFacts(text, (fact) => factKey(fact) === key && isActive(fact, now), localDay(now), reason),
  tasksIn: (text: string): Task[] => parseText(text, '').tasks,
  // The library for recurrence rules is large.
  updateTask: async (...args: Parameters<typeof updateTask>): Promise<ReturnType<typeof updateTask>> =>
    (await import('../../../markdown/update-task.ts')).updateTask(...args),
  visibleText: (fileText: string, releases: SecretReleases): string =>
    visibleText(fileText, isReleasedBy(releases)),
};

export type TextWork = typeof TEXT_WORK;
