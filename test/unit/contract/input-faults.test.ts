import { expect, test } from 'vitest';
import { z } from 'zod';
import { parseInput } from '../../../server/contract/errors.ts';
import { inWords } from '../../../server/contract/input-faults.ts';
import { DEFAULT_SETTINGS, Settings, SettingsEdit } from '../../../server/contract/settings.ts';

test.each([
  [{ clientId: z.string().min(1) }, '', 'Client ID cannot be empty.'],
  [{ clientId: z.string() }, undefined, 'Client ID is missing.'],
  [
    { guide: z.string().max(8000) },
    'x'.repeat(8503),
    'Guide has 8,503 characters, and can have at most 8,000.',
  ],
  [{ days: z.int() }, 1.5, 'Days must be a whole number.'],
  [{ days: z.int().min(1) }, 0, 'Days must be at least 1.'],
  [{ days: z.int().max(365) }, 400, 'Days must be at most 365.'],
  [{ email: z.email() }, 'ann', 'Email must be an email address, such as ann@example.com.'],
  [{ mode: z.enum(['on', 'off']) }, 'no', 'Mode must be "on" or "off".'],
  [{ tag: z.union([z.string(), z.array(z.string())]) }, 1, 'Tag must be text or a list.'],
  [{ id: z.string().regex(/^a$/) }, 'b', 'ID is not in a form that can be used.'],
  [{ id: z.string().regex(/^a$/, 'use only a') }, 'b', 'ID: use only a.'],
  [
    { redirectUris: z.array(z.url()) },
    ['https://a.example', 'b'],
    'Redirect URIs: "b" must be a full web address, such as https://example.com.',
  ],
])('a bad value gets a sentence for people: %#', (shape, value, message) => {
  const input = { [Object.keys(shape)[0]]: value };
  expect(() => parseInput(z.object(shape), input, inWords)).toThrow(expect.objectContaining({ message }));
});

test('a model is told the field as it must spell it', () => {
  const schema = z.object({ replace: z.object({ old_text: z.string() }) });
  expect(() => parseInput(schema, { replace: {} })).toThrow('replace.old_text is missing.');
});

test('a stored setting that is absent takes its default, and an edit leaves the others out', () => {
  expect(Settings.parse({ guide: 'Hi', addresses: {} })).toEqual({ ...DEFAULT_SETTINGS, guide: 'Hi' });
  expect(SettingsEdit.parse({ keepAwake: true })).toStrictEqual({ keepAwake: true });
});
