import { z } from 'zod';
import type { Counted } from '../../../brain/queries/overview.ts';
import { defineTool, READS } from '../../tool.ts';
import { folder, sourceId } from './params.ts';

const MOST_NAMES = 200;

function commonest(counts: Counted[]): Counted[] {
  return counts.slice(0, MOST_NAMES);
}

export const getOverview = defineTool({
  name: 'get_overview',
  title: 'See how the notes are organised',
  description:
    'The sources, folders, tags, types and properties in use, with page counts. ' +
    'Call it before you choose a folder or tag. Pass folder to look inside one.',
  scope: 'read',
  hints: READS,
  input: z.object({ source_id: sourceId, folder }),
  async run({ source_id, folder }, { view }) {
    const { sources, tags, types, properties } = await view.overview({ source: source_id, folder });
    const lists = [tags, types, properties, ...sources.map(({ folders }) => folders)];
    return {
      sources: sources.map(({ source, pages, folders }) => ({
        source_id: source,
        pages,
        folders: commonest(folders),
      })),
      tags: commonest(tags),
      types: commonest(types),
      properties: commonest(properties),
      ...(lists.some(({ length }) => length > MOST_NAMES) && { truncated: true }),
    };
  },
});
