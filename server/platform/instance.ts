import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { AppError } from '../contract/errors.ts';
import { createOwnerClient, type OwnerClient } from '../contract/owner-client.ts';
import { unlessMissing, writePrivateFile } from './files.ts';
import { isLocked } from './lock.ts';
import { quickPost } from './quick-post.ts';
import { Secret } from './secrets.ts';

export interface Instance {
  /** The owner listener's origin. */
  origin: string;
  credential: Secret;
  owner: OwnerClient;
  /** A local agent started it only to answer itself, and it gives way to the app. */
  borrowed: boolean;
}

export const credentialPath = (home: string): string => join(home, 'admin-token');
const announcementPath = (home: string): string => join(home, 'running.json');

// A local agent reads these before a call, and the thread pool would take several times as long.
const readSmall = async (path: string): Promise<string> => readFileSync(path, 'utf8');

/** Tells other processes where the owner listener is, and returns the way to take that back. */
export async function announceInstance(home: string, origin: string, borrowed: boolean): Promise<() => void> {
  await writePrivateFile(announcementPath(home), JSON.stringify({ origin, pid: process.pid, borrowed }));
  return () => withdrawAnnouncement(home);
}

export function withdrawAnnouncement(home: string): void {
  rmSync(announcementPath(home), { force: true });
}

/** The server that holds a data folder, or null when none runs. */
export async function findHolder(home: string): Promise<Instance | null> {
  // After a crash another program may have that pid and that port, and must not be sent the credential.
  if (!isLocked(home)) return null;
  const announced = await unlessMissing(readSmall(announcementPath(home)));
  if (announced === null) return null;
  const { origin, pid, borrowed }: { origin: string; pid: number; borrowed: boolean } = JSON.parse(announced);
  const credential = (await unlessMissing(readSmall(credentialPath(home))))?.trim();
  if (credential === undefined) {
    const remedy = `End Brainstem (process ${pid}) and start it again, which makes a new one.`;
    throw new AppError('credential_missing', `${credentialPath(home)} has been deleted.`, remedy);
  }
  return {
    origin,
    credential: new Secret(credential),
    borrowed,
    owner: createOwnerClient(origin, credential, quickPost),
  };
}

/** The tray app or headless server that holds a data folder, or null when neither runs. */
export async function findInstance(home: string): Promise<Instance | null> {
  const holder = await findHolder(home);
  return holder?.borrowed ? null : holder;
}
