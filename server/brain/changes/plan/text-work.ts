import { visibleText } from '../../../markdown/hidden-spans.ts';
import { parseText } from '../../../markdown/parse-page.ts';
import type { Task } from '../../../markdown/tasks.ts';
import { isReleasedBy, type SecretReleases } from '../../catalog/secrets.ts';
import { editedText } from './edited-text.ts';
import { guardedFileText } from './guard-text.ts';

/** The steps of planning that take a second on a very long page. They get and give only plain data. */
export const TEXT_WORK = {
  editedText,
  guardedFileText,
  tasksIn: (text: string): Task[] => parseText(text, '').tasks,
  visibleText: (fileText: string, releases: SecretReleases): string =>
    visibleText(fileText, isReleasedBy(releases)),
};

export type TextWork = typeof TEXT_WORK;
