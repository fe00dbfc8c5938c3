import { z } from 'zod';
import { listEvents } from '../../../accounts/calendar.ts';
import { defineAccountTool, SearchText } from './account-tool.ts';

const Day = z
  .string()
  .refine(
    (day) => ['today', 'tomorrow'].includes(day) || z.regexes.date.test(day),
    'use today, tomorrow or YYYY-MM-DD',
  );

export const calendarEvents = defineAccountTool({
  name: 'calendar_events',
  title: 'List calendar events',
  description:
    "Events in the owner's calendar on a day or a range of days, in the calendar's time zone. If cut short, ask for fewer days or give a query.",
  account: 'calendar',
  input: z.object({
    start_date: Day.default('today').describe('today, tomorrow or YYYY-MM-DD'),
    end_date: Day.optional().describe('The last day, included'),
    query: SearchText.optional(),
  }),
  read: ({ start_date: first, end_date: last, query }, { accounts, signal }) =>
    accounts.google.reading('calendar', signal, (reader) =>
      listEvents(reader, { first, last, query }, accounts.now()),
    ),
});
