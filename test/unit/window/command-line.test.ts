import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { afterDashes, commandLine } from '../../../renderer/features/connect/command-line.ts';

test.skipIf(process.platform === 'win32')('a shell reads the pasted command back word for word', () => {
  const args = ['/Users/ann/Application Support', "Ann's $HOME", '`echo x`; echo y', '*', '~', 'Zoë', ''];
  const line = commandLine({ command: 'printf', args: ['%s\n', ...args] });
  expect(execFileSync('sh', ['-c', line], { encoding: 'utf8' })).toBe(`${args.join('\n')}\n`);
});

test('a Windows path keeps its backslashes, in double quotes', () => {
  const command = String.raw`C:\Program Files\Brainstem\brainstem.cmd`;
  expect(commandLine({ command, args: ['serve', String.raw`C:\data`] })).toBe(
    String.raw`"${command}" serve C:\data`,
  );
});

test('the dashes before a command are quoted on Windows alone', () => {
  expect(afterDashes({ command: '/bin/brainstem', args: ['serve'] })).toBe('-- /bin/brainstem serve');
  expect(afterDashes({ command: 'C:\\brainstem.exe', args: ['serve'] })).toBe('"--" C:\\brainstem.exe serve');
});
