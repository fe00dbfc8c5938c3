import { z } from 'zod';
import { localDay } from '../../../brain/local-day.ts';
import { defineTool, READS } from '../../tool.ts';
import { folder, sourceId } from './params.ts';

export const getOverview = defineTool({
  name: 'get_overview',
  title: 'See how the notes are organised',
  description:
    "Start here. Gives the user's guide to their notes, today's date, and the sources, languages, folders, tags, " +
    'types and properties in use, with page counts. Pass folder to look inside one.',
  scope: 'read',
  hints: READS,
  input: z.object({ source_id: sourceId, folder }),
  async run({ source_id, folder }, { view, guide }) {
    const { sources, tags, types, properties, languages } = await view.overview({
      source: source_id,
      folder,
    });
    const lists = [tags, types, properties, ...sources.map(({ folders }) => folders)];
    return {
      ...(guide.trim() !== '' && { guide }),
      today: localDay(view.now()),
      weekday: new Date(view.now()).toLocaleDateString('en', { weekday: 'long' }),
      time_zone: Intl.DateTimeFormat().resolvedOptions().timeZone,
      languages,
      sources: sources.map(({ source, pages, folders }) => ({
        source_id: source,
        pages,
        folders: folders.commonest,
      })),
      tags: tags.commonest,
      types: types.commonest,
      properties: properties.commonest,
      ...(lists.some(({ commonest, total }) => total > commonest.length) && { truncated: true }),
      ...(folder &&
        types.total === 0 && { hint: 'No page is in that folder. Leave out folder to see them all.' }),
    };
  },
});
