import { expect, test } from 'vitest';
import { routeOfNotice, trayView } from '../../../main/tray-view.ts';

const URL = 'https://box.tail1234.ts.net/mcp';
const TROUBLE = { reason: 'any', message: 'It failed.', remedy: 'Fix it.', link: null };

const view = (exposure: object, more = {}) =>
  trayView(
    {
      exposure: { mode: 'funnel', url: URL, paused: false, urlChange: null, ...exposure },
      pending: 0,
      sources: 1,
      missing: [],
      keepAwake: false,
      ...more,
    },
    [],
  );
const items = (...state: Parameters<typeof view>) => view(...state).groups.flat();

test.each([
  ['off', { state: 'off' }, {}],
  ['starting', { state: 'starting' }, {}],
  ['starting', { state: 'reconnecting', ...TROUBLE }, {}],
  ['online', { state: 'online' }, {}],
  ['attention', { state: 'unreachable', ...TROUBLE }, {}],
  ['attention', { state: 'online' }, { pending: 1 }],
  ['attention', { state: 'online', urlChange: { from: 'a', to: 'b', brokenClients: [] } }, {}],
  ['paused', { state: 'online', paused: true }, { pending: 1 }],
])('the icon is "%s" for %j with %j', (icon, exposure, more) => {
  expect(view(exposure, more).icon).toBe(icon);
});

test('a tunnel that could not be checked is not called online', () => {
  expect(view({ state: 'unverified', ...TROUBLE }).summary).toMatch(/not checked/);
});

test('an earlier URL is neither shown nor copied until the tunnel has come up', () => {
  const copy = (state: object) => items(state).find(({ label }) => label === 'Copy MCP URL').action;
  for (const state of [{ state: 'off' }, { state: 'starting' }, { state: 'blocked', ...TROUBLE }]) {
    expect(copy(state)).toBeUndefined();
    expect(items(state)).not.toContainEqual({ label: URL });
  }
  expect(copy({ state: 'reconnecting', ...TROUBLE })).toEqual({ do: 'copy_url' });
});

test('a URL that will not last has its warning below it', () => {
  const [lines] = view({ state: 'online', warning: 'It changes.' }).groups;
  expect(lines.map(({ label }) => label)).toEqual(['Online', URL, 'It changes.']);
});

test('a long remedy is wrapped, and none of it is lost', () => {
  const remedy = `${'Open the admin console and allow it. '.repeat(4)}https://example.com/${'x'.repeat(90)} Done.`;
  const labels = items({ state: 'blocked', ...TROUBLE, remedy }).map(({ label }) => label);

  expect(Math.max(...labels.map(({ length }) => length))).toBeLessThanOrEqual(56);
  expect(labels.join('').replaceAll(' ', '')).toContain(remedy.replaceAll(' ', ''));
});

test('a token that was used twice is reviewed in the record of use, since its connection is gone', () => {
  expect(routeOfNotice({ kind: 'token_reused', title: '', body: '' })).toBe('/activity');
});
