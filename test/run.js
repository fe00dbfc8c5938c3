// `npm test`: runs Vitest, then Playwright, and ends with one count. `--all` adds the long tests.
import { spawnSync } from 'node:child_process';
import { existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** In test/integration. Most start other programs, or wait for a watcher or a timer. */
const LONG_TESTS = [
  '{accounts,cli,interop,oauth,sources,tunnel}/**',
  'brain/{disk-failures,hidden-pairs}.test.ts',
  'controls.test.ts',
];

/** Each is a folder in test/, with the command, if any, that Vitest must run under. */
const OTHER_SYSTEMS = {
  windows: [],
  tailscale: ['test/tailscale/isolated'],
};

const reports = mkdtempSync(join(tmpdir(), 'brainstem-reports-'));
const report = join(reports, 'report.json');

function run([command, ...args], count) {
  rmSync(report, { force: true });
  const env = { ...process.env, PLAYWRIGHT_JSON_OUTPUT_FILE: report };
  const { status } = spawnSync(command, args, { stdio: 'inherit', env });
  const counts = existsSync(report) ? count(JSON.parse(readFileSync(report, 'utf8'))) : {};
  const { passed = 0, failed = 0, skipped = 0 } = counts;
  // A runner can fail with no failed test, as when a file does not load.
  return { passed, failed: status === 0 ? failed : Math.max(failed, 1), skipped };
}

function runVitest(flags, under = []) {
  const vitest = [process.execPath, 'node_modules/vitest/vitest.mjs', 'run', ...flags];
  const reporting = ['--reporter=default', '--reporter=json', '--outputFile', report];
  return run([...under, ...vitest, ...reporting], (counts) => ({
    passed: counts.numPassedTests,
    failed: counts.numFailedTests,
    skipped: counts.numPendingTests,
  }));
}

function runPlaywright(...files) {
  const playwright = [process.execPath, 'node_modules/@playwright/test/cli.js', 'test', '--config=test/e2e'];
  return run([...playwright, ...files, '--reporter=list,json'], ({ stats }) => ({
    passed: stats.expected,
    failed: stats.unexpected + stats.flaky,
    skipped: stats.skipped,
  }));
}

const results = process.argv.includes('--all')
  ? [
      runVitest([]),
      runPlaywright(),
      ...Object.entries(OTHER_SYSTEMS).map(([name, under]) => runVitest([`--mode=${name}`], under)),
    ]
  : [
      runVitest(LONG_TESTS.map((files) => `--exclude=test/integration/${files}`)),
      runPlaywright('journey.spec.ts'),
    ];
rmSync(reports, { recursive: true });

const [passed, failed, skipped] = ['passed', 'failed', 'skipped'].map((outcome) =>
  results.reduce((sum, result) => sum + result[outcome], 0),
);
console.log(`\n${passed} passed, ${failed} failed${skipped > 0 ? `, ${skipped} skipped` : ''}`);
process.exitCode = failed > 0 ? 1 : 0;
