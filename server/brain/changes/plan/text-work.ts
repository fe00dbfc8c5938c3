import { addTimelineEntry } from '../../../markdown/add-timeline-entry.ts';
import { addFact } from '../../../markdown/edit-facts.ts';
import { visibleText } from '../../../markdown/hidden-spans.ts';
import { type Dialect, parseText } from '../../../markdown/parse-page.ts';
import { renameTag } from '../../../markdown/rename-tag.ts';
import { type LinkMarks, linkMarksOf, rewriteLinksOf } from '../../../markdown/rewrite-links.ts';
import { setProperties } from '../../../markdown/set-properties.ts';
import type { Task } from '../../../markdown/tasks.ts';
import type { updateTask } from '../../../markdown/update-task.ts';
import { isReleasedBy, type SecretReleases } from '../../catalog/secrets.ts';
import { editedText } from './edited-text.ts';
import { assertNoSideEffect, guardedFileText } from './guard-text.ts';
import { merge } from './merge.ts';
import { uncoveredBy } from './uncovered.ts';

/** The steps of planning that take a second on a very long page. They get and give only plain data. */
export const TEXT_WORK = {
  addFact,
  addTimelineEntry,
  assertNoSideEffect,
  editedText,
  guardedFileText,
  linkMarksOf,
  merge,
  renameTag,
  setProperties,
  uncoveredBy,
  /** `targets` has the new target of a link by its start. */
  relinked: (marks: LinkMarks, targets: Map<number, string>, dialect: Dialect): string =>
    rewriteLinksOf(marks, ({ start }) => targets.get(start), dialect),
  tasksIn: (text: string): Task[] => parseText(text, '').tasks,
  // The library for recurrence rules is large.
  updateTask: async (...args: Parameters<typeof updateTask>): Promise<ReturnType<typeof updateTask>> =>
    (await import('../../../markdown/update-task.ts')).updateTask(...args),
  visibleText: (fileText: string, releases: SecretReleases): string =>
    visibleText(fileText, isReleasedBy(releases)),
};

export type TextWork = typeof TEXT_WORK;
