import { EventEmitter } from 'node:events';
import { openAudit } from './audit/audit.ts';
import { openBrain } from './brain/brain.ts';
import { historyPlace } from './brain/changes/history/history.ts';
import { slugOf } from './brain/formats/slug.ts';
import { openSources } from './brain/sources/sources.ts';
import type { OwnerEvent } from './contract/events.ts';
import { holdDataFolder } from './platform/data-folder.ts';
import { openSecrets } from './platform/secrets.ts';
import { createTeardown, type Teardown } from './platform/teardown.ts';
import type { Core, Server, ServerOptions } from './serve.ts';
import type { Context } from './state/context.ts';
import { restoreLastGoodState } from './state/state-file.ts';
import { openStore } from './state/store.ts';
import { changedTopics } from './state/topics.ts';

export type { Server, ServerOptions };

async function openContext(
  options: ServerOptions,
  emit: Context['emit'],
  teardown: Teardown,
): Promise<Context> {
  const { home, sealer, now = Date.now, env = process.env } = options;
  teardown.add(await holdDataFolder(home, { takeOver: !options.borrowedBy }));
  if (options.restoreState) await restoreLastGoodState(home);
  const store = teardown.closes(await openStore(home, emit));
  store.onChange((state, before) =>
    changedTopics(state, before).forEach((topic) => emit({ type: 'changed', topic })),
  );
  return {
    home,
    store,
    secrets: openSecrets(home, sealer),
    emit,
    now,
    env,
    offline: env.BRAINSTEM_OFFLINE === '1',
  };
}

async function openCore(options: ServerOptions, teardown: Teardown): Promise<Core> {
  const events = new EventEmitter<{ event: [OwnerEvent] }>().setMaxListeners(0);
  if (options.onEvent) events.on('event', options.onEvent);
  const context = await openContext(options, (event) => void events.emit('event', event), teardown);
  const audit = teardown.closes(openAudit(context));
  // This makes the citation key, which must be there before the index worker looks for it.
  const place = await historyPlace(context.home);
  const sources = teardown.closes(await openSources(context));
  sources.onMoved((source, from, to) => audit.follow(source, slugOf(from), slugOf(to)));
  const brain = teardown.closes(await openBrain(context, sources, place));
  return {
    context,
    audit,
    sources,
    brain,
    subscribe(listener) {
      events.on('event', listener);
      return () => void events.off('event', listener);
    },
  };
}

/** Builds everything. If any step fails, what had started is stopped again. */
export async function startServer(options: ServerOptions): Promise<Server> {
  const teardown = createTeardown();
  try {
    const core = await openCore(options, teardown);
    // Imported only now, so that it loads while the index worker starts on another core.
    const { serve } = await import('./serve.ts');
    return await serve(core, options, teardown);
  } catch (error) {
    await teardown.run();
    throw error;
  }
}
