import { readFileSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { DEFAULT_SETTINGS } from '../../../server/contract/settings.ts';
import { startBrain } from '../../support/brain.ts';
import { makeDisk } from '../../support/disk.ts';
import { startModelHub } from '../../support/model-hub.ts';
import { modelFolder } from '../../support/model.ts';
import { lacks } from '../../support/needs.ts';
import { openEngine } from '../../support/search-engine.ts';

const PAGES = {
  'a.md': 'The mechanic replaced the brakes and tyres on my car.',
  'b.md': 'Knead the dough, let it rise, and bake the loaf for an hour.',
  'Medical/c.md': 'The doctor prescribed antibiotics for the infection.',
};

const find = async (client, query: string) =>
  (await client.call('search', { query })).results.map(({ slug }) => slug);
const semanticOf = async ({ owner }) => (await owner.call('app.status')).semantic;
const becomes = (brain, status: string) => expect.poll(() => semanticOf(brain)).toMatchObject({ status });
const useHub = ({ owner }, modelHub: string) =>
  owner.call('settings.update', { semantic: true, addresses: { ...DEFAULT_SETTINGS.addresses, modelHub } });

describe('without a usable model, keywords answer and the status says why', () => {
  test('when the hub sends another file', async () => {
    const brain = await startBrain(PAGES);
    await useHub(brain, (await startModelHub(() => 'not the model')).url);
    await becomes(brain, 'failed');
    expect((await semanticOf(brain)).message).toContain('its hash differs');
    expect(await find(brain.client, 'brakes')).toEqual(['a']);
  });

  test('when the folder holds something else', async () => {
    const files = { 'model.onnx': 'junk', 'tokenizer.json': '{}' };
    const brain = await startBrain(PAGES);
    await brain.owner.call('settings.update', {
      semantic: true,
      modelFolder: (await makeDisk(files)).folder,
    });
    await becomes(brain, 'failed');
    expect((await semanticOf(brain)).message).toContain('cannot be read');
    expect(await find(brain.client, 'brakes')).toEqual(['a']);
  });
});

describe.skipIf(lacks(modelFolder, 'the embedding model (node test/support/fetch-model.js)'))(
  'with the real model',
  () => {
    const settings = { enabled: true, modelFolder, hub: '', downloads: '', onBattery: false };
    const ready = ({ engine }) => expect.poll(() => engine.semantic()).toEqual({ status: 'ready' });

    async function engineWithMeaning(pages: Record<string, string>) {
      const vault = openEngine(pages);
      vault.engine.configure(settings);
      await ready(vault);
      return vault;
    }

    async function withMeaning(pages: Record<string, string>) {
      const brain = await startBrain(pages);
      await brain.owner.call('settings.update', { semantic: true, modelFolder });
      await becomes(brain, 'ready');
      return brain;
    }

    test('it is downloaded once, finds pages that share no word with the query, and can be turned off and on', async () => {
      const hub = await startModelHub((file) => readFileSync(join(modelFolder, file)));
      const brain = await startBrain(PAGES);
      await useHub(brain, hub.url);
      await becomes(brain, 'ready');
      expect(await find(brain.client, 'vehicle repair')).toEqual(['a']);

      await brain.owner.call('settings.update', { semantic: false });
      await becomes(brain, 'off');
      expect(await find(brain.client, 'vehicle repair')).toEqual([]);

      await brain.owner.call('settings.update', { semantic: true });
      await becomes(brain, 'ready');
      expect(await find(brain.client, 'making bread')).toEqual(['b']);
      expect(hub.requests).toHaveLength(2);
    });

    test('it reads all of a long page, and chooses the sentence to quote', async () => {
      const rainy = (day: number) => `On day ${day} it rained, and we stayed indoors with a book. `.repeat(5);
      const days = Array.from({ length: 60 }, (_, day) => rainy(day));
      const garage = `${PAGES['a.md']} He also changed the oil, and found a leak in the exhaust.`;
      const vault = await engineWithMeaning({
        log: days.toSpliced(57, 0, garage).join('\n\n'),
        b: PAGES['b.md'],
      });
      const [best] = await vault.search('vehicle repair', 10, { sharedBytes: 500 });
      expect(best.slug).toBe('log');
      expect(best.snippet).toContain(PAGES['a.md']);
    });

    test('a hidden folder is not found by meaning', async () => {
      const brain = await withMeaning(PAGES);
      const fenced = await brain.connect({
        profile: 'memory-reader',
        hiddenFolders: [{ source: null, path: 'Medical' }],
      });
      expect(await find(brain.client, 'illness medicine')).toEqual(['Medical/c']);
      expect(await find(fenced, 'illness medicine')).toEqual([]);
    });

    test('a hit that holds none of the words says so, and is left out of counts, groups and sorted lists', async () => {
      const { client } = await withMeaning({ ...PAGES, 'd.md': 'The vehicle is insured until May.' });
      const query = 'vehicle repair';
      const { results } = await client.call('search', { query });
      expect(Object.fromEntries(results.map((hit) => [hit.slug, hit.by_meaning_only]))).toEqual({
        a: true,
        d: undefined,
      });
      for (const asked of [{ limit: 0 }, { group_by: 'file.folder' }, { sort: ['file.name'] }])
        expect((await client.call('query', { query, ...asked })).total).toBe(1);
      const both = await client.call('query', { query, queries: ['"the brakes"'] });
      expect(both.results.filter((hit) => hit.by_meaning_only)).toEqual([]);
    });

    test('a wording that one page holds comes before pages that are only nearer', async () => {
      const vault = await engineWithMeaning({
        minutes: `${'The board went through the budget and the audit line by line. '.repeat(3)}The dog bowl logo was dropped. ${'Sales and costs rose in the last quarter. '.repeat(3)}`,
        puppy: 'The puppy eats his kibble from a steel dish, like any dog.',
        kitchen: 'The bowl for the pets stands in the kitchen.',
      });
      expect((await vault.find('dog bowl'))[0]).toBe('minutes');
    });

    test('a bare title and a bare code are near to nothing, and a page of properties is read', async () => {
      const { client } = await withMeaning({
        'Untitled.md': '',
        'Okafor.md': '---\nrole: cardiologist\ndescription: Heart surgeon at the city hospital\n---\n',
        'Concert.md': 'The violinist played a concerto with the orchestra.',
        'Parts.md': 'XC-1043, XD-1044',
      });
      expect(await find(client, 'classical music')).toEqual(['Concert']);
      expect(await find(client, 'cardiac physician')).toEqual(['Okafor']);
      expect(await find(client, 'untitled')).toContain('Untitled');
      expect(await find(client, 'XB-1042')).toEqual([]);
    });

    test('pages that were away when their turn came are embedded on their return', async () => {
      const brain = await startBrain(PAGES);
      const { folder } = brain.disk;
      renameSync(folder, `${folder}-away`);
      await brain.owner.call('settings.update', { semantic: true, modelFolder });
      await becomes(brain, 'ready');
      renameSync(`${folder}-away`, folder);
      await expect.poll(() => find(brain.client, 'vehicle repair').catch(() => [])).toEqual(['a']);
    });

    test('many new pages do not take meaning from the others', async () => {
      const vault = await engineWithMeaning({ a: PAGES['a.md'] });
      vault.engine.configure({ ...settings, onBattery: true });
      vault.put({ b: PAGES['b.md'], c: PAGES['Medical/c.md'] });
      await setImmediate();
      expect(await vault.find('vehicle repair')).toEqual(['a']);
    });

    test('a question that is clearly English keeps it, though its best match is not', async () => {
      const de = 'Der Bericht ist nicht so einfach, weil wir noch auf das Repair Team warten.';
      const vault = await engineWithMeaning({ a: PAGES['a.md'], de });
      expect(await vault.find('what did the vehicle need at the repair shop?')).toContain('a');
    });

    test('empty pages do not wait for power after a restart', async () => {
      const vault = await engineWithMeaning({ empty: '', bare: '# Bare', a: PAGES['a.md'] });
      vault.engine.configure({ ...settings, enabled: false });
      vault.engine.configure({ ...settings, onBattery: true });
      await ready(vault);
      expect(await vault.find('vehicle repair')).toEqual(['a']);
    });

    test('it waits for power, keeps what it has done, and forgets the old text of a page at once', async () => {
      const vault = await engineWithMeaning({ a: PAGES['a.md'], b: PAGES['b.md'] });

      vault.engine.configure({ ...settings, onBattery: true });
      vault.put({ a: PAGES['Medical/c.md'] });
      const halfDone = { status: 'waiting_for_power', done: 1, total: 2 };
      expect(vault.engine.semantic()).toEqual(halfDone);
      expect(await vault.find('vehicle repair')).toEqual([]);

      vault.engine.configure({ ...settings, enabled: false });
      vault.engine.configure({ ...settings, onBattery: true });
      await expect.poll(() => vault.engine.semantic()).toEqual(halfDone);

      vault.engine.configure(settings);
      await ready(vault);
      expect(await vault.find('illness medicine')).toEqual(['a']);
    });

    test('queries in other languages, and quoted ones, get the same answers as without it', async () => {
      const vault = openEngine({
        en: 'My auto is in the garage in Berlin, and the Docker meeting is in Tokyo.',
        also: PAGES['a.md'],
        de: 'Das Auto steht in der Garage und ist nicht kaputt.',
        ru: 'Машина стоит в гараже.',
        ja: '明日東京でDocker会議',
      });
      const answers = () =>
        Promise.all(
          ['Wo ist das Auto?', 'Auto kaputt', 'машина', '東京 Docker', '"auto"'].map((query) =>
            vault.search(query),
          ),
        );
      const before = await answers();
      vault.engine.configure(settings);
      await ready(vault);
      expect(await answers()).toEqual(before);
      expect(await vault.find('vehicle repair')).toContain('also');
    });
  },
);
