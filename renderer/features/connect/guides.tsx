import type { ReactNode } from 'react';
import { CopyField } from '../../ui/copy.tsx';
import { OutsideLink } from '../../ui/outside-link.tsx';
import { McpUrl } from '../exposure/mcp-url.tsx';
import { afterDashes, type StdioCommand } from './command-line.ts';

/** Each way to connect gives its steps as list items. */
export interface Guide {
  name: string;
  /** Connecting by URL, up to where the app asks to sign in. */
  byUrl: (url: string) => ReactNode;
  /** For an app that can start Brainstem's command on this computer. */
  byCommand?: (stdio: StdioCommand) => ReactNode;
}

const inTerminal = (command: string): ReactNode => (
  <li>
    Run this in a terminal.
    <CopyField label="Command" value={command} />
  </li>
);

const inClaudeCode = (server: string): ReactNode => (
  <li>
    Run this in a terminal.
    <CopyField label="Command" value={`claude mcp add --scope user ${server}`} />
    <p className="muted small">
      If it says that brainstem already exists, as after a change of URL, first run{' '}
      <code>claude mcp remove --scope user brainstem</code>.
    </p>
  </li>
);

const inCursor = (brainstem: object): ReactNode => (
  <li>
    Add this to <code>~/.cursor/mcp.json</code>.
    <CopyField label="Configuration" value={JSON.stringify({ mcpServers: { brainstem } }, null, 2)} />
  </li>
);

const inVsCode = (brainstem: object): ReactNode => (
  <li>
    Run <strong>MCP: Open User Configuration</strong> from the Command Palette, and add this.
    <CopyField label="Configuration" value={JSON.stringify({ servers: { brainstem } }, null, 2)} />
  </li>
);

export const CHATGPT: Guide = {
  name: 'ChatGPT',
  byUrl: (url) => (
    <>
      <li>
        In <OutsideLink url="https://chatgpt.com/">ChatGPT</OutsideLink>, open{' '}
        <strong>Settings → Security and login</strong> and turn on <strong>Developer mode</strong>.
      </li>
      <li>
        On the <strong>Plugins</strong> page, create an app named Brainstem. Choose <strong>OAuth</strong> and
        paste this URL.
        <McpUrl url={url} />
      </li>
    </>
  ),
};

export const CLAUDE_CODE: Guide = {
  name: 'Claude Code',
  byCommand: (stdio) => inClaudeCode(`brainstem ${afterDashes(stdio)}`),
  byUrl: (url) => (
    <>
      {inClaudeCode(`--transport http brainstem ${url}`)}
      <li>
        In Claude Code, type <code>/mcp</code>, choose brainstem and authenticate.
      </li>
    </>
  ),
};

export const GUIDES: Guide[] = [
  CHATGPT,
  {
    name: 'Claude',
    byUrl: (url) => (
      <>
        <li>
          In Claude, open{' '}
          <OutsideLink url="https://claude.ai/customize/connectors">Customize → Connectors</OutsideLink> and
          choose <strong>Add custom connector</strong>.
        </li>
        <li>
          Name it Brainstem, paste this URL, add it and choose <strong>Connect</strong>.
          <McpUrl url={url} />
        </li>
      </>
    ),
  },
  CLAUDE_CODE,
  {
    name: 'Codex',
    byCommand: (stdio) => inTerminal(`codex mcp add brainstem ${afterDashes(stdio)}`),
    byUrl: (url) => (
      <>
        {inTerminal(`codex mcp add brainstem --url ${url}`)}
        <li>
          If no browser opens, run <code>codex mcp login brainstem</code>.
        </li>
      </>
    ),
  },
  {
    name: 'Cursor',
    byCommand: (stdio) => inCursor({ type: 'stdio', ...stdio }),
    byUrl: (url) => (
      <>
        {inCursor({ url })}
        <li>
          On Cursor’s <strong>Customize</strong> page, find brainstem and sign in to it.
        </li>
      </>
    ),
  },
  {
    name: 'VS Code',
    byCommand: (stdio) => inVsCode({ type: 'stdio', ...stdio }),
    byUrl: (url) => (
      <>
        {inVsCode({ type: 'http', url })}
        <li>Start the server, and let VS Code sign in to it.</li>
      </>
    ),
  },
];
