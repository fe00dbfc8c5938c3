import { app, clipboard, dialog } from 'electron';
import { ACCEPTANCE } from '../server/contract/calls/exposure.ts';
import type { OwnerClient } from '../server/contract/owner-client.ts';
import type { Notices } from './notifications.ts';
import { openLink } from './outside-links.ts';
import type { Action } from './tray-view.ts';
import type { AppWindow } from './window.ts';

export interface Controls {
  owner: () => OwnerClient;
  window: AppWindow;
  notices: Notices;
  startServer: () => Promise<unknown>;
}

/** Asks first if exposing again would change the URL, or where it leads. */
async function agreesToUrl(owner: OwnerClient): Promise<boolean> {
  for (const { reason, message, remedy } of await owner.call('exposure.warnings', {})) {
    const { response } = await dialog.showMessageBox({
      type: 'warning',
      message,
      detail: remedy,
      buttons: ['Cancel', ACCEPTANCE[reason]],
      cancelId: 0,
    });
    if (response === 0) return false;
  }
  return true;
}

/** Does what a menu item or a notification asks for. */
export async function perform(action: Action, controls: Controls): Promise<unknown> {
  const { owner, window, notices, startServer } = controls;
  switch (action.do) {
    case 'expose':
      if (!(await agreesToUrl(owner()))) return undefined;
      await owner().call('exposure.start', { acceptUrlChange: true });
      return window.show('/home');
    case 'stop_exposing':
      return owner().call('exposure.stop');
    case 'copy_url':
      await clipboard.writeText((await owner().call('app.status')).mcpUrl);
      // Whoever copies the URL is about to paste it into an app, which must then be let register.
      return owner().call('registration.open');
    case 'connect':
      await owner().call('registration.open');
      return window.show('/connect');
    case 'pause':
      return owner().call('exposure.pause', { paused: action.paused });
    case 'revoke':
      return owner().call('connections.revoke', { id: action.connectionId });
    case 'open':
      return window.show(action.route);
    case 'open_link':
      return openLink(action.url);
    case 'dismiss_notices':
      return notices.dismiss();
    case 'start_server':
      return startServer();
    case 'quit':
      return app.quit();
  }
}
