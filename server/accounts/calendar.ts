import type { DateTime } from 'luxon';
import { AppError } from '../contract/errors.ts';
import { clip, fitting, type Listing } from './compact.ts';
import { type Decode, UNREADABLE } from './decoder.ts';
import type { Reader } from './google-account.ts';

const EVENTS = ['calendar', 'v3', 'calendars', 'primary', 'events'];
const PAGE_SIZE = 250;
const MAX_PAGES = 10;
const MAX_ATTENDEES = 30;
const HTML_TAG = /<\/[a-z]+>|<br[\s/>]/i;
/** Invitations put a link or a mail address in angle brackets, also beside real tags. */
const BEFORE_ADDRESS = /<(?=https?:|tel:|[^\s<>@]+@)/g;
const NO_DETAILS = { attendees: undefined, more_attendees: undefined, description: undefined };

interface Person {
  email?: string;
  displayName?: string;
  responseStatus?: string;
  self?: boolean;
}

interface Event {
  status?: string;
  /** `default`, or `workingLocation`, `outOfOffice`, `focusTime`, `birthday` or `fromGmail`. */
  eventType?: string;
  summary?: string;
  description?: string;
  location?: string;
  hangoutLink?: string;
  conferenceData?: { entryPoints?: { entryPointType?: string; uri?: string }[] };
  recurringEventId?: string;
  start?: { date?: string; dateTime?: string };
  end?: { date?: string; dateTime?: string };
  organizer?: Person;
  attendees?: Person[];
}

interface Events {
  timeZone: string;
  items?: Event[];
  nextPageToken?: string;
}

export interface Days {
  /** `today`, `tomorrow` or YYYY-MM-DD. Both ends count. */
  first: string;
  last: string | undefined;
  query: string | undefined;
}

type Parse = (iso: string) => DateTime;

function spell({ displayName, email, responseStatus }: Person): string | undefined {
  return clip(
    [displayName, email && `<${email}>`, responseStatus && `(${responseStatus})`].filter(Boolean).join(' '),
    200,
  );
}

function timesOf({ start, end }: Event, parse: Parse): object {
  // An all-day event's end is the day after its last.
  if (start?.date)
    return {
      all_day: true,
      first_day: start.date,
      last_day: end?.date && parse(end.date).minus({ days: 1 }).toISODate(),
    };
  const [from, to] = [start, end].map(
    (time) => time?.dateTime && parse(time.dateTime).toISO({ suppressMilliseconds: true }),
  );
  return { start: from, end: to };
}

/** A description is HTML or plain text, and in both its line breaks count. */
async function asText(description: string, decode: Decode): Promise<string> {
  if (!HTML_TAG.test(description)) return description;
  const html = description.replaceAll(BEFORE_ADDRESS, '&lt;').replaceAll('\n', '<br>');
  return (await decode((calls) => calls.htmlAsText(html))) ?? UNREADABLE;
}

async function compact(event: Event, parse: Parse, decode: Decode): Promise<object> {
  const { description = '', attendees = [] } = event;
  const video = event.conferenceData?.entryPoints?.find(({ entryPointType }) => entryPointType === 'video');
  return {
    title: clip(event.summary, 300) ?? '(no title)',
    type: event.eventType === 'default' ? undefined : event.eventType,
    ...timesOf(event, parse),
    recurring: event.recurringEventId !== undefined || undefined,
    tentative: event.status === 'tentative' || undefined,
    my_response: attendees.find(({ self }) => self)?.responseStatus,
    location: clip(event.location, 300),
    meeting_link: event.hangoutLink ?? video?.uri,
    organizer: event.organizer && spell(event.organizer),
    attendees: event.attendees?.slice(0, MAX_ATTENDEES).map(spell),
    more_attendees: attendees.length > MAX_ATTENDEES ? attendees.length - MAX_ATTENDEES : undefined,
    description: clip(await asText(description, decode), 2000),
  };
}

/** The primary calendar's events on some days, which begin and end in the calendar's own time zone. */
export async function listEvents(
  { get, decode }: Reader,
  { first, last = first, query }: Days,
  now: number,
): Promise<Listing> {
  const { DateTime } = await import('luxon');
  // Asked each time, since a traveller's calendar changes zone.
  const { timeZone: zone } = (await get<Events>(EVENTS, { maxResults: 1, fields: 'timeZone' })).body;
  const parse: Parse = (iso) => DateTime.fromISO(iso, { zone });
  const today = DateTime.fromMillis(now, { zone });
  const dayOf = (day: string): DateTime =>
    day === 'today' ? today : day === 'tomorrow' ? today.plus({ days: 1 }) : parse(day);
  const [from, to] = [dayOf(first).startOf('day'), dayOf(last).startOf('day')];
  if (to < from)
    throw new AppError(
      'invalid_params',
      'end_date is before start_date.',
      'Swap them, or leave end_date out.',
    );

  const range = {
    timeMin: from.toISO() ?? undefined,
    timeMax: to.plus({ days: 1 }).startOf('day').toISO() ?? undefined,
  };
  const events: Event[] = [];
  let pageToken: string | undefined;
  // A page may be short, or empty, and still not be the last.
  for (let page = 0; page < MAX_PAGES && events.length < PAGE_SIZE && (page === 0 || pageToken); page++) {
    const { body } = await get<Events>(EVENTS, {
      ...range,
      q: query,
      singleEvents: 'true',
      orderBy: 'startTime',
      maxResults: PAGE_SIZE,
      pageToken,
    });
    events.push(...(body.items ?? []).filter(({ status }) => status !== 'cancelled'));
    pageToken = body.nextPageToken;
  }

  const detailed = await Promise.all(events.map((event) => compact(event, parse, decode)));
  const fits = fitting(detailed).length === events.length;
  const results = fits ? detailed : fitting(detailed.map((event) => ({ ...event, ...NO_DETAILS })));
  return {
    time_zone: zone,
    start_date: from.toISODate(),
    end_date: to.toISODate(),
    results,
    details_left_out: !fits || undefined,
    events_left_out: pageToken !== undefined || results.length < events.length || undefined,
    cut_short: pageToken !== undefined || !fits,
  };
}
