// One module, so that the index worker loads all of planning at once, and only when the first write comes.
export { planAccept } from './accept.ts';
export { planFix, planUndo } from './undo.ts';
export { listVersions } from './versions.ts';
export { asClient, planWrite } from './writes.ts';
