import { EventEmitter, once } from 'node:events';
import type { SemanticState } from '../../../contract/calls/sources.ts';
import { AppError } from '../../../contract/errors.ts';
import type { Database } from '../../../platform/sqlite.ts';
import { startWorker } from '../../../platform/worker.ts';
import type { Catalog } from '../catalog.ts';
import type { WordIndex } from '../store/word-index.ts';
import { Backlog, type Embed } from './backlog.ts';
import { downloadModel, reasonOf } from './download.ts';
import type { EmbedCalls } from './embed.worker.ts';
import { MODEL } from './model.ts';
import { Vectors } from './vectors.ts';

export interface MeaningSettings {
  enabled: boolean;
  modelFolder: string | null;
  hub: string;
  /** Where downloaded models are kept. */
  downloads: string;
  onBattery: boolean;
}

/** Meaning joins the ranking once this share of the pages is embedded; no later change takes it out. */
const USABLE_SHARE = 0.9;
const RETRY_UNREAD_MS = 1000;
const MIN_REPORT_GAP_MS = 250;

/** Gets the model, keeps every English page embedded in the background, and embeds queries. */
export class Meaning {
  readonly vectors: Vectors;
  readonly #index: WordIndex;
  readonly #catalog: Catalog;
  readonly #onChange: (state: SemanticState) => void;
  readonly #events = new EventEmitter<{ work: [] }>();
  #settings: MeaningSettings | null = null;
  #stopping = new AbortController();
  #running = Promise.resolve();
  #model: { embed: Embed; backlog: Backlog; usable: boolean } | null = null;
  #withoutModel: SemanticState = { status: 'off' };
  #reported = { status: 'off', at: 0 };

  constructor(db: Database, index: WordIndex, catalog: Catalog, onChange: (state: SemanticState) => void) {
    this.vectors = new Vectors(db);
    this.#index = index;
    this.#catalog = catalog;
    this.#onChange = onChange;
  }

  get state(): SemanticState {
    if (!this.#model) return this.#withoutModel;
    const { size, progress } = this.#model.backlog;
    if (size === 0) return { status: 'ready' };
    return { status: this.#settings?.onBattery ? 'waiting_for_power' : 'embedding', ...progress };
  }

  configure(settings: MeaningSettings): void {
    const before = this.#settings;
    this.#settings = settings;
    if ((['enabled', 'modelFolder', 'hub'] as const).some((key) => settings[key] !== before?.[key]))
      this.restart();
    this.wake();
  }

  restart(): void {
    const stopped = this.stop();
    const settings = this.#settings;
    if (!settings?.enabled) return;
    const { signal } = (this.#stopping = new AbortController());
    this.#withoutModel = { status: 'embedding', done: 0, total: this.#index.pages.englishIds().length };
    this.#running = stopped
      .then(() => this.#run(settings, signal))
      .catch((error: unknown) => {
        if (signal.aborted) return;
        this.#model = null;
        this.#become(failureOf(error));
      });
  }

  stop(): Promise<void> {
    this.#stopping.abort();
    this.#model = null;
    this.#withoutModel = { status: 'off' };
    return this.#running;
  }

  /** Runs inside the transaction that changes the page, after the word index has it. */
  pageChanged(id: number): void {
    this.#model?.backlog.changed(id, this.#index.pages.isEnglish(id));
    this.vectors.drop(id);
  }

  /** There may be pages to embed, or power to do it with. */
  wake(): void {
    this.#events.emit('work');
    this.#report();
  }

  /** Null where meaning is off, not ready or broken: keywords then answer alone. */
  async embedQuery(text: string): Promise<Float32Array | null> {
    return this.#model?.usable ? this.#model.embed(text).catch(() => null) : null;
  }

  async #run({ modelFolder, hub, downloads }: MeaningSettings, signal: AbortSignal): Promise<void> {
    const folder =
      modelFolder ??
      (await downloadModel(MODEL, {
        hub,
        downloads,
        signal,
        onProgress: (progress) => {
          if (!signal.aborted) this.#become({ status: 'downloading', ...progress });
        },
      }));
    signal.throwIfAborted();
    const worker = startWorker<EmbedCalls>('embed', { data: folder });
    try {
      const fingerprint = await worker.calls.fingerprint();
      signal.throwIfAborted();
      this.vectors.load(fingerprint);
      await this.#keepEmbedded((text) => worker.calls.embed(text), signal);
    } finally {
      this.vectors.unload();
      await worker.stop();
    }
  }

  async #keepEmbedded(embed: Embed, signal: AbortSignal): Promise<void> {
    const backlog = new Backlog(this.#catalog, this.vectors, this.#index.pages.englishIds());
    const model = (this.#model = { embed, backlog, usable: false as boolean });
    while (!signal.aborted) {
      const { done, total } = backlog.progress;
      model.usable ||= done > 0 && done >= Math.floor(total * USABLE_SHARE);
      this.#report();
      if (this.state.status === 'embedding') await backlog.embedNext(embed, signal);
      else await this.#rest(backlog, signal);
    }
  }

  async #rest(backlog: Backlog, signal: AbortSignal): Promise<void> {
    const timer = backlog.hasUnread ? setTimeout(() => this.wake(), RETRY_UNREAD_MS).unref() : undefined;
    await once(this.#events, 'work', { signal }).finally(() => clearTimeout(timer));
    backlog.retryUnread();
  }

  #become(state: SemanticState): void {
    this.#withoutModel = state;
    this.#report();
  }

  #report(): void {
    const { state } = this;
    const progressIsDue = 'done' in state && Date.now() - this.#reported.at >= MIN_REPORT_GAP_MS;
    if (state.status === this.#reported.status && !progressIsDue) return;
    this.#reported = { status: state.status, at: Date.now() };
    this.#onChange(state);
  }
}

function failureOf(error: unknown): SemanticState {
  if (error instanceof AppError) return { status: 'failed', message: error.message, remedy: error.remedy };
  return {
    status: 'failed',
    message: `Search by meaning has stopped: ${reasonOf(error)}`,
    remedy: 'Turn it off and on to try again. Keyword search still works.',
  };
}
