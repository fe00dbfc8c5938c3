import type { Provider } from './provider.ts';

export const own: Provider = {
  mode: 'own',
  label: 'My own URL',
  summary: 'A reverse proxy or cloud host that you run.',
  url: {
    label: 'Public URL',
    placeholder: 'https://brain.example.com',
    hint: (target) => `Point your proxy at \`${target}\`.`,
    ifEmpty: { is: 'refused' },
  },
  callerHeader: 'x-forwarded-for',
  deadPathRemedy:
    'Check that your proxy is running and that its port is open to the internet. ' +
    'Some routers cannot reach their own public address, so try from another network too.',
};
