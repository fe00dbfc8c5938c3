import { blocked, quote, reconnecting, type Setback, unverified } from '../setback.ts';

const GOES_ON = 'Brainstem then goes on by itself.';

export const signedOut = (link: string | null): Setback =>
  blocked(
    'signed_out',
    'Tailscale is signed out.',
    `Sign in ${link ? `at ${link}` : 'from the Tailscale app, or run `tailscale login`'}. ${GOES_ON}`,
    link,
  );

export const funnelNotEnabled = (link = 'https://tailscale.com/s/no-funnel'): Setback =>
  blocked(
    'funnel_not_enabled',
    'Funnel is not enabled for this computer.',
    `Enable Funnel at ${link} as an admin of your tailnet. ${GOES_ON}`,
    link,
  );

export const HTTPS_NOT_ENABLED = blocked(
  'https_not_enabled',
  'HTTPS certificates are not enabled on your tailnet.',
  `Enable MagicDNS and HTTPS as https://tailscale.com/s/https describes. ${GOES_ON}`,
  'https://tailscale.com/s/https',
);

export const PORT_NOT_ALLOWED = blocked(
  'port_not_allowed',
  'Your tailnet does not allow Funnel on port 443.',
  `Ask an admin of your tailnet to allow that port, the only one that Claude dials. ${GOES_ON} Or use ngrok or Cloudflare.`,
  'https://login.tailscale.com/admin/acls',
);

export const STOPPED = blocked(
  'tailscale_stopped',
  'Tailscale is switched off.',
  `Connect from the Tailscale app, or run \`tailscale up\`. ${GOES_ON}`,
);

export const UNAPPROVED = blocked(
  'machine_not_approved',
  'This computer is not yet approved on your tailnet.',
  `Ask an admin of your tailnet to approve it on the Machines page. ${GOES_ON}`,
  'https://login.tailscale.com/admin/machines',
);

export const NO_DAEMON = blocked(
  'tailscale_not_running',
  'Tailscale is not running.',
  `Open the Tailscale app, or on Linux run \`sudo systemctl start tailscaled\`. ${GOES_ON}`,
);

export const OTHER_USER = blocked(
  'tailscale_other_user',
  'Another user of this computer is using Tailscale.',
  `Have them quit Tailscale or sign out of the computer. ${GOES_ON}`,
);

export const NOT_OPERATOR = blocked(
  'not_operator',
  'Your user is not allowed to start Funnel.',
  `Run \`sudo tailscale set --operator=$USER\` once. ${GOES_ON}`,
);

export const SHIELDS_UP = blocked(
  'shields_up',
  'Tailscale is set to refuse incoming connections.',
  `Allow incoming connections in the Tailscale app, or run \`tailscale set --shields-up=false\`. ${GOES_ON}`,
);

export const TAILNET_ONLY = blocked(
  'tailnet_only',
  'Tailscale Serve shares Brainstem with your tailnet only, where ChatGPT and Claude cannot reach it.',
  `Stop the \`tailscale serve\` command, or run \`tailscale serve --https=443 off\`. ${GOES_ON}`,
);

export const TOO_OLD = blocked(
  'program_too_old',
  'This version of Tailscale is too old.',
  `Update Tailscale to 1.72 or later. ${GOES_ON}`,
  'https://tailscale.com/download',
);

export const BUSY = reconnecting(
  'tailscale_busy',
  'Tailscale is still starting, or another program is changing its settings.',
  'Wait a moment. Brainstem keeps trying.',
);

export const OFFLINE = reconnecting(
  'connection_lost',
  'Tailscale has no connection to its service.',
  'Check this computer’s internet connection. Tailscale reconnects by itself.',
);

export const RENAMED = reconnecting(
  'tailscale_renamed',
  'This computer has a new name in Tailscale, so the old URL is dead.',
  'Brainstem is starting Funnel under the new name. To keep the old URL, go back to the old name or account.',
);

export const FUNNEL_DROPPED = reconnecting(
  'funnel_dropped',
  'Tailscale has dropped Brainstem’s Funnel, as it does at a sign-out.',
  'Wait a moment. Brainstem is starting it again.',
);

export const NOT_THROUGH_FUNNEL = unverified(
  'funnel_unconfirmed',
  'Could not check the public URL: the answer did not say that it came through Funnel.',
  'Update Tailscale to 1.72 or later, or open the URL from a device outside your tailnet.',
);

export interface PortHolder {
  kind: 'Funnel' | 'Serve';
  foreground: boolean;
  /** What it forwards to. */
  target: string;
}

export function portTaken(holder?: PortHolder): Setback {
  const who = holder ? `Tailscale ${holder.kind} for ${quote(holder.target)}` : 'Tailscale Serve or Funnel';
  const step = !holder
    ? 'Find it with `tailscale serve status --json`, and stop it'
    : holder.foreground
      ? `Stop the \`tailscale ${holder.kind.toLowerCase()}\` command that is running`
      : `If you no longer need it, run \`tailscale ${holder.kind.toLowerCase()} --https=443 off\``;
  return blocked(
    'port_taken',
    `Port 443 is held by another ${who}.`,
    `${step}. ${GOES_ON} To keep both, use ngrok or Cloudflare for Brainstem.`,
  );
}

export const unreadableStatus = (printed: string): Setback =>
  blocked(
    'tailscale_unreadable',
    `Tailscale did not give its status. It said: ${quote(printed)}`,
    `Open the Tailscale app, and check that \`tailscale status\` works in a terminal. ${GOES_ON}`,
  );
