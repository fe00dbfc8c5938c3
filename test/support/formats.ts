import { type Files } from './disk.ts';
import { startBrain } from './brain.ts';

export { canvasOf, docxOf, paragraph } from './format-samples.ts';

/** `startBrain`, on a source that shares every format. */
export async function startSharingAll(files: Files, options?: Parameters<typeof startBrain>[1]) {
  const app = await startBrain(files, options);
  await app.owner.call('sources.update', { id: 'default', formats: ['all'] });
  await app.indexed();
  return app;
}
