import { AxeBuilder } from '@axe-core/playwright';
import { expect, type Page, test } from '@playwright/test';

const USUAL = { width: 980, height: 680 };
const SMALLEST = { width: 400, height: 640 };

async function violations(axe: AxeBuilder) {
  // Axe's default opens a second page, which Electron does not allow.
  const { violations: found } = await axe.setLegacyMode().analyze();
  return found.flatMap(({ id, nodes }) =>
    nodes.map(({ html, failureSummary }) => `${id}: ${html}\n${failureSummary}`),
  );
}

const scrollingSideways = (ui: Page) =>
  ui.evaluate(() =>
    [document.documentElement, ...document.querySelectorAll('main, dialog, dialog *')]
      .filter(
        (element) => element === document.documentElement || /auto/.test(getComputedStyle(element).overflowX),
      )
      .filter(({ scrollWidth, clientWidth }) => scrollWidth > clientWidth)
      .map(({ tagName, className }) => `${tagName}.${className}`),
  );

/**
 * Checks the screen as it is: no axe violation in either theme, and nothing too wide for the smallest window.
 * With BRAINSTEM_TEST_SCREENSHOTS set, it leaves both views in test-results to be looked at.
 */
export async function expectPresentable(ui: Page, name: string) {
  const shoot = (view: string) =>
    process.env.BRAINSTEM_TEST_SCREENSHOTS &&
    ui.screenshot({ path: test.info().outputPath(`${name}-${view}.png`) });

  await ui.emulateMedia({ colorScheme: 'dark', reducedMotion: 'reduce' });
  await ui.setViewportSize(SMALLEST);
  await shoot('dark');
  expect.soft(await scrollingSideways(ui), `${name}, at the smallest size`).toEqual([]);
  expect
    .soft(await violations(new AxeBuilder({ page: ui }).withRules('color-contrast')), `${name}, dark`)
    .toEqual([]);

  await ui.emulateMedia({ colorScheme: 'light' });
  await ui.setViewportSize(USUAL);
  await shoot('light');
  expect.soft(await violations(new AxeBuilder({ page: ui })), `${name}, light`).toEqual([]);
}
