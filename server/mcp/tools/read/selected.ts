import type { Slice } from '../../../brain/catalog/page-filter.ts';
import type { Selected, SelectedRow } from '../../../brain/queries/select/select.ts';
import { type List, listOf } from './rows.ts';

/** What `select` found, as a list. `ifEmpty` says what to try when no page passes. */
export async function selectedList<Row>(
  slice: Slice,
  selected: Selected,
  rowOf: (row: SelectedRow) => Row,
  ifEmpty: string,
): Promise<List<Row>> {
  const list = await listOf(slice, () => selected, rowOf);
  const end = slice.offset + list.results.length;
  const hint = [...selected.hints, ...(selected.total === 0 ? [ifEmpty] : [])].join(' ');
  return {
    ...list,
    ...(list.results.length > 0 && end < selected.total && { next_offset: end }),
    ...(hint && { hint }),
  };
}
