// `npm test`: runs Vitest, then Playwright, and ends with what failed and one count. `--all` adds the long tests.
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

const LINES_OF_A_FAILURE = 20;

const reports = mkdtempSync(join(tmpdir(), 'brainstem-reports-'));
const report = join(reports, 'report.json');

function run([command, ...args], count) {
  rmSync(report, { force: true });
  const env = { ...process.env, PLAYWRIGHT_JSON_OUTPUT_FILE: report };
  const { status } = spawnSync(command, args, { stdio: 'inherit', env });
  const counts = existsSync(report) ? count(JSON.parse(readFileSync(report, 'utf8'))) : {};
  const { passed = 0, skipped = 0, failures = [] } = counts;
  // A runner can fail with no failed test, as when a file does not load.
  if (status !== 0 && failures.length === 0) failures.push(`${args.join(' ')} ended with ${status}`);
  return { passed, failed: failures.length, skipped, failures };
}

function runVitest(flags, under = []) {
  const vitest = [process.execPath, 'node_modules/vitest/vitest.mjs', 'run', ...flags];
  const reporting = ['--reporter=default', '--reporter=json', '--outputFile', report];
  return run([...under, ...vitest, ...reporting], (counts) => ({
    passed: counts.numPassedTests,
    skipped: counts.numPendingTests,
    failures: counts.testResults.flatMap(({ name, assertionResults }) =>
      assertionResults
        .filter(({ status }) => status === 'failed')
        .map(({ fullName, failureMessages }) => `${name}: ${fullName}\n${failureMessages[0]}`),
    ),
  }));
}

function failuresIn({ suites = [], specs = [] }) {
  const own = specs.flatMap(({ file, title, tests }) =>
    tests.flatMap(({ results, expectedStatus }) =>
      results
        .filter(({ status }) => ![expectedStatus, 'skipped'].includes(status))
        .map(({ error }) => `${file}: ${title}\n${error?.message}`),
    ),
  );
  return [...own, ...suites.flatMap(failuresIn)];
}

function runPlaywright(...files) {
  const playwright = [process.execPath, 'node_modules/@playwright/test/cli.js', 'test', '--config=test/e2e'];
  return run([...playwright, ...files, '--reporter=list,json'], ({ stats, suites }) => ({
    passed: stats.expected,
    skipped: stats.skipped,
    failures: failuresIn({ suites }),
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

for (const failure of results.flatMap(({ failures }) => failures))
  console.log(`\nFAILED ${failure.split('\n').slice(0, LINES_OF_A_FAILURE).join('\n')}`);

const [passed, failed, skipped] = ['passed', 'failed', 'skipped'].map((outcome) =>
  results.reduce((sum, result) => sum + result[outcome], 0),
);
console.log(`\n${passed} passed, ${failed} failed${skipped > 0 ? `, ${skipped} skipped` : ''}`);
process.exitCode = failed > 0 ? 1 : 0;
