import type { Tool } from '../../tool.ts';
import { addTimelineEntry } from './add-timeline-entry.ts';
import { capture } from './capture.ts';
import { deletePage } from './delete-page.ts';
import { editMany } from './edit-many.ts';
import { editPage } from './edit-page.ts';
import { movePage } from './move-page.ts';
import { putPage } from './put-page.ts';
import { restorePage } from './restore-page.ts';
import { revertVersion } from './revert-version.ts';
import { updateTask } from './update-task.ts';

export const writeTools: Tool[] = [
  capture,
  editPage,
  editMany,
  updateTask,
  putPage,
  addTimelineEntry,
  movePage,
  deletePage,
  restorePage,
  revertVersion,
];
