// What people ask of their notes, and what each request costs a model: its calls, and the bytes that it must read.
import { runJobs } from './jobs/run-jobs.ts';
import { printTable } from './table.ts';

const { outcomes, toolListBytes } = await runJobs();
const sum = (name: string) => outcomes.reduce((total, outcome) => total + outcome[name], 0);
const failed = outcomes.filter(({ fault }) => fault);

printTable([
  ...outcomes.map(({ request, goal, calls, bytes, fault }) => ({
    Request: request,
    Goal: goal,
    Calls: calls,
    Bytes: bytes,
    Answer: fault ? 'WRONG' : 'right',
  })),
  { Request: 'All', Goal: sum('goal'), Calls: sum('calls'), Bytes: sum('bytes') },
  { Request: 'The tool list', Bytes: toolListBytes },
]);
for (const { request, fault } of failed) console.error(`${request}: ${fault}\n`);
process.exitCode = failed.length > 0 ? 1 : 0;
