import { z } from 'zod';
import { takes } from '../call.ts';
import type { Account, Scope } from '../grant.ts';
import { type Settings, SettingsEdit } from '../settings.ts';
import type { Exposure } from './exposure.ts';
import type { IndexStatus } from './sources.ts';

export interface Status extends IndexStatus {
  version: string;
  home: string;
  /** The public MCP URL, or the loopback one until a tunnel has published a name. */
  mcpUrl: string;
  localUrl: string;
  adminUrl: string;
  sources: number;
  connections: number;
  pending: number;
  /** How many wait for the owner. */
  proposals: number;
  registrationOpen: boolean;
  exposure: Exposure;
}

export interface ToolSummary {
  name: string;
  title: string;
  scope: Scope | null;
  account: Account | null;
  localOnly: boolean;
  /** An inbox writer has it, though it writes. */
  forInbox: boolean;
}

const LocalAgent = z.object({ agent: z.string().trim().min(1).max(100) });

export const appCalls = {
  'app.status': takes(z.void()).gives<Status>(),
  'app.tools': takes(z.void()).gives<ToolSummary[]>(),
  /** A single-use, five-minute link to the dashboard: `adminUrl#login=CODE`. */
  'app.loginLink': takes(z.void()).gives<{ url: string; expiresAt: number }>(),
  /** What a local agent's configuration needs to start `brainstem serve`. */
  'app.stdioCommand': takes(z.void()).gives<{ command: string; args: string[] }>(),
  /** Asks a local agent's server to let go of the data folder, because the app is starting. */
  'app.handOver': takes(z.void()).gives(),
  /** From the desktop: the computer woke, or its power source changed. */
  'app.woke': takes(z.void()).gives(),
  'app.power': takes(z.object({ onBattery: z.boolean() })).gives(),

  'settings.get': takes(z.void()).gives<Settings>(),
  'settings.update': takes(SettingsEdit).gives<Settings>(),

  /** `brainstem serve` relays a local agent's requests through these. */
  'local.instructions': takes(LocalAgent).gives<string>(),
  'local.list': takes(LocalAgent).gives<object[]>(),
  'local.call': takes(LocalAgent.extend({ name: z.string(), input: z.unknown().optional() })).gives<object>(),
} as const;
