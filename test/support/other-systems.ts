import { onTestFinished, vi } from 'vitest';

/** For the rest of the test, code that asks takes this for another system. */
export function pretendPlatform(platform: NodeJS.Platform) {
  const spy = vi.spyOn(process, 'platform', 'get').mockReturnValue(platform);
  onTestFinished(() => spy.mockRestore());
}

export const systemError = (code: string, syscall: string) =>
  Object.assign(new Error(code), { code, syscall });
