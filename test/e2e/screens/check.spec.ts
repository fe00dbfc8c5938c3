import { authorization, registerClient, send } from '../../support/oauth.ts';
import { button, heading, link, region } from './support/by-role.ts';
import { expect, inBothShells } from './support/fixtures.ts';
import { expectPresentable } from './support/look.ts';
import { HOSTILE_NAME } from './support/notes.ts';

inBothShells((test) => {
  test('the check names the step that fails and its fix, then passes, and copies diagnostics', async ({
    open,
    tunnels,
  }) => {
    tunnels.tailscale.backendState = 'NeedsLogin';
    const app = await open('home');
    const { ui, owner, clipboard } = app;
    await button(ui, 'Expose my brain').click();
    await expect(heading(ui, 'The tunnel needs your attention')).toBeVisible();
    await link(ui, 'Connection check').click();
    const path = region(ui, 'From your notes to the internet');
    const broken = (await owner.call('doctor.run')).checks.find(({ status }) => status === 'failed');
    await expect(path.getByRole('listitem').filter({ hasText: `Failed: ${broken.title}` })).toContainText(
      broken.remedy.replaceAll('`', ''),
    );

    const client = await registerClient(app, { name: HOSTILE_NAME });
    await send(app, authorization(app, client, { resource: 'https://old.example/mcp' }).path);
    await expect(region(ui, 'Each app’s latest attempt')).toContainText(/Failed: Consent.*resource/);
    await expectPresentable(ui, 'check');

    tunnels.tailscale.backendState = 'Running';
    await app.expose();
    await expect(path).not.toContainText(/Failed|Not reached/);
    tunnels.tailscale.down();
    await button(ui, 'Check again').click();
    await expect(path).toContainText('Tailscale is switched off.');
    await button(ui, 'Copy diagnostics').click();
    await expect.poll(clipboard).toContain(app.server.version);
  });
});
