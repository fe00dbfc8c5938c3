import { app, BrowserWindow, Menu, nativeTheme } from 'electron';
import type { Route } from '../server/contract/desktop.ts';
import { distPath } from '../server/platform/worker.ts';
import { assetPath } from './assets.ts';
import { serveBridge } from './bridge.ts';
import { confine } from './confine.ts';
import type { Launch } from './launch.ts';
import type { ServiceLink } from './service-link.ts';

export interface AppWindow {
  /** Opens the window or brings it forward. With no route, an open one stays on its screen. */
  show(route?: Route): void;
  isOpen(): boolean;
}

function create(): BrowserWindow {
  const window = new BrowserWindow({
    title: 'Brainstem',
    icon: assetPath('icon.png'),
    show: false,
    minWidth: 400,
    minHeight: 520,
    useContentSize: true,
    autoHideMenuBar: true,
    backgroundColor: nativeTheme.shouldUseDarkColors ? '#1b1c1f' : '#f7f7f8',
    webPreferences: {
      preload: distPath('preload.cjs'),
      sandbox: true,
      contextIsolation: true,
      nodeIntegration: false,
      spellcheck: false,
      // Kept in memory, so that nothing the window shows is cached on disk.
      partition: 'window',
    },
  });
  // Only a resize gives the page its size at once. Without one, on Linux, it may never get any and stay blank.
  window.setContentSize(980, 680);
  window.center();
  return window;
}

/** The keys that people expect. On macOS even copy and paste need their menu. */
export function setAppMenu(): void {
  Menu.setApplicationMenu(
    Menu.buildFromTemplate([
      { role: process.platform === 'darwin' ? 'appMenu' : 'fileMenu' },
      { role: 'editMenu' },
      { label: 'View', submenu: [{ role: 'resetZoom' }, { role: 'zoomIn' }, { role: 'zoomOut' }] },
      { label: 'Window', submenu: [{ role: 'minimize' }, { role: 'close' }] },
    ]),
  );
}

/** The one window. Closing it destroys it, which frees its memory. */
export function createAppWindow(link: ServiceLink, launch: Launch): AppWindow {
  let window: BrowserWindow | null = null;
  link.events.on('lost', () => window?.destroy());

  function open(): BrowserWindow {
    const service = link.service();
    const opened = create();
    confine(opened.webContents, service.origin);
    serveBridge(opened, service, launch);
    opened.webContents.on('render-process-gone', () => opened.destroy());
    opened.on('closed', () => {
      window = null;
      app.dock?.hide();
    });
    void app.dock?.show();
    return opened;
  }

  return {
    isOpen: () => window !== null,
    show(route) {
      const wanted = route ?? (window ? undefined : '/home');
      window ??= open();
      // A load is rejected when the next one, or closing the window, cuts it short.
      if (wanted) window.loadURL(`${link.service().origin}/admin/#${wanted}`).catch(() => undefined);
      if (window.isMinimized()) window.restore();
      window.show();
      app.focus({ steal: true });
    },
  };
}
