import { expect, type Locator } from '@playwright/test';

/**
 * Presses a key once the control has the focus. Playwright's own `press` does not wait for that,
 * so its key is lost on a control that is disabled, or behind a dialog that is closing.
 */
export async function pressOn(control: Locator, key: string) {
  await expect(async () => {
    await control.focus();
    await expect(control).toBeFocused({ timeout: 200 });
  }).toPass({ timeout: 20_000 });
  await control.page().keyboard.press(key);
}
