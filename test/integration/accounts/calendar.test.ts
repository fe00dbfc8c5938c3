import { expect, test } from 'vitest';
import { startWithAccounts } from '../../support/accounts/connected.ts';

const at = (summary: string, dateTime: string, more = {}) => ({
  summary,
  start: { dateTime },
  end: { dateTime },
  ...more,
});

test("a day is the calendar's own, through a change of clocks", async () => {
  const { google, read } = await startWithAccounts();
  google.timeZone = 'America/Los_Angeles';
  google.events = [
    at('Night before', '2026-03-08T07:30:00Z'),
    at('First', '2026-03-08T08:00:00Z'),
    at('Last', '2026-03-09T06:30:00Z'),
    at('Day after', '2026-03-09T07:00:00Z'),
  ];
  expect(await read('calendar_events', { start_date: '2026-03-08' })).toMatchObject({
    time_zone: 'America/Los_Angeles',
    results: [
      { title: 'First', start: '2026-03-08T00:00:00-08:00' },
      { title: 'Last', start: '2026-03-08T23:30:00-07:00' },
    ],
  });
});

test("tomorrow follows the calendar's zone as it is now", async () => {
  const { google, read, clock } = await startWithAccounts();
  for (const timeZone of ['Pacific/Kiritimati', 'Pacific/Pago_Pago']) {
    google.timeZone = timeZone;
    const tomorrow = new Date(clock.now() + 86_400_000).toLocaleDateString('sv', { timeZone });
    expect(await read('calendar_events', { start_date: 'tomorrow' })).toMatchObject({
      start_date: tomorrow,
      end_date: tomorrow,
    });
  }
});

test('all-day, recurring and cancelled events are read rightly, across short and empty pages', async () => {
  const { google, read } = await startWithAccounts();
  google.events = [
    { summary: 'Offsite', start: { date: '2026-05-04' }, end: { date: '2026-05-06' } },
    at('Stand-up', '2026-05-04T09:00:00Z', {
      recurringEventId: 'r',
      description: '<b>Agenda</b><br>Costs',
      attendees: [{ email: 'ann@example.com', responseStatus: 'declined', self: true }],
    }),
    at('Stand-up', '2026-05-05T09:00:00Z', { recurringEventId: 'r', status: 'cancelled' }),
    at('Lunch', '2026-05-05T12:00:00Z', { description: 'a < b\nAsk <ann@example.com>' }),
  ];
  expect(await read('calendar_events', { start_date: '2026-05-04', end_date: '2026-05-05' })).toMatchObject({
    cut_short: false,
    results: [
      { title: 'Offsite', all_day: true, first_day: '2026-05-04', last_day: '2026-05-05' },
      {
        title: 'Stand-up',
        recurring: true,
        my_response: 'declined',
        description: 'Agenda\nCosts',
        attendees: ['<ann@example.com> (declined)'],
      },
      { title: 'Lunch', description: 'a < b\nAsk <ann@example.com>' },
    ],
  });
});

test('a list that is cut short says so', async () => {
  const { google, client } = await startWithAccounts();
  google.events = Array.from({ length: 40 }, () => at('Call', '2026-05-04T09:00:00Z'));
  expect(await client.call('calendar_events', { start_date: '2026-05-04' })).toMatchObject({
    count: 18,
    cut_short: true,
  });
});

test('days that do not exist, or run backwards, are refused', async () => {
  const { client } = await startWithAccounts();
  expect((await client.refusal('calendar_events', { start_date: '2026-02-30' })).message).toBe(
    'start_date: use today, tomorrow or YYYY-MM-DD.',
  );
  expect(
    (await client.refusal('calendar_events', { start_date: '2026-02-03', end_date: '2026-02-01' })).message,
  ).toBe('end_date is before start_date.');
});

test('a working location is told from an appointment', async () => {
  const { google, read } = await startWithAccounts();
  const allDay = { start: { date: '2026-05-04' }, end: { date: '2026-05-05' } };
  google.events = [
    { summary: 'Home', eventType: 'workingLocation', ...allDay },
    { summary: 'Fair', eventType: 'default', ...allDay },
  ];
  const { results } = await read('calendar_events', { start_date: '2026-05-04' });
  expect(results.map(({ type }) => type)).toEqual(['workingLocation', undefined]);
});

test('an invitation keeps its links and addresses', async () => {
  const { google, read } = await startWithAccounts();
  const plain = 'Ask <br.smith@example.com> if a<b';
  const entryPoints = [
    { entryPointType: 'phone', uri: 'tel:1' },
    { entryPointType: 'video', uri: 'https://zoom.example/1' },
  ];
  google.events = [
    at('Mixed', '2026-05-04T09:00:00Z', {
      description: 'Join<https://teams.example/1>\nBo <bo@example.com>\n<b>Agenda</b>',
    }),
    at('Plain', '2026-05-04T10:00:00Z', { description: plain, conferenceData: { entryPoints } }),
  ];
  expect((await read('calendar_events', { start_date: '2026-05-04' })).results).toMatchObject([
    { description: 'Join<https://teams.example/1>\nBo <bo@example.com>\nAgenda' },
    { description: plain, meeting_link: 'https://zoom.example/1' },
  ]);
});

test('a busy day gives up details, not meetings', async () => {
  const { google, read } = await startWithAccounts();
  const attendees = Array.from({ length: 30 }, (_, n) => ({
    email: `first.last${n}@company.example`,
    responseStatus: 'needsAction',
    self: n === 0,
  }));
  google.events = Array.from({ length: 16 }, (_, n) =>
    at(`Meeting ${n}`, '2026-05-04T09:00:00Z', { attendees, description: 'Join the meeting. '.repeat(100) }),
  );
  const day = await read('calendar_events', { start_date: '2026-05-04' });
  expect(day).toMatchObject({
    results: google.events.map(({ summary }) => ({ title: summary, my_response: 'needsAction' })),
    details_left_out: true,
    cut_short: true,
  });
  expect(day).not.toHaveProperty('events_left_out');
});
