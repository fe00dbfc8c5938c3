import type { Exposure } from '../../../server/contract/calls/exposure.ts';
import type { Tone } from '../../ui/tone.ts';

interface Summary {
  tone: Tone;
  /** For the sidebar. */
  word: string;
  title: string;
  detail: string;
}

/** Whether traffic should be getting through, proved or not. */
export function isUp({ state }: Exposure): boolean {
  return state === 'online' || state === 'unverified';
}

export function summarizeExposure({ state, paused }: Exposure): Summary {
  if (paused) {
    return {
      tone: 'warn',
      word: 'Paused',
      title: 'Your brain is paused',
      detail: 'Every app is refused until you resume. They all stay connected.',
    };
  }

  switch (state) {
    case 'off':
      return {
        tone: 'plain',
        word: 'Not exposed',
        title: 'Your brain is not exposed',
        detail: 'Only apps on this computer can reach it.',
      };
    case 'starting':
      return {
        tone: 'info',
        word: 'Starting',
        title: 'Going online…',
        detail: 'Starting the tunnel, then checking it from outside.',
      };
    case 'online':
      return {
        tone: 'good',
        word: 'Online',
        title: 'Your brain is online',
        detail: 'Only apps that you approve get in.',
      };
    case 'unverified':
      return {
        tone: 'warn',
        word: 'Not checked',
        title: 'Exposed, but not checked',
        detail: 'Apps can probably reach it.',
      };
    case 'reconnecting':
      return {
        tone: 'warn',
        word: 'Reconnecting',
        title: 'Reconnecting…',
        detail: 'Apps stay connected, and can go on once it is back.',
      };
    case 'blocked':
      return {
        tone: 'warn',
        word: 'Needs attention',
        title: 'The tunnel needs your attention',
        detail: 'Your brain goes online once this is fixed.',
      };
    case 'unreachable':
      return {
        tone: 'bad',
        word: 'Needs attention',
        title: 'Your brain cannot be reached',
        detail: 'A test request from outside did not arrive.',
      };
  }
}
