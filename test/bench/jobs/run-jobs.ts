import { join } from 'node:path';
import { runCli, serve } from '../brainstem.ts';
import { inScratch, writePage } from '../files.ts';
import { FORMAT_FILES, FORMATS } from './formats.ts';
import type { Job } from './job.ts';
import { READING } from './reading.ts';
import { personalVault } from './vault.ts';
import { WRITING, WRITING_FILES } from './writing.ts';

/** They run in this order on one vault, so those that write come last. */
const JOBS: Job[] = [...READING, ...FORMATS, ...WRITING];

/** Each job's calls, the bytes of their answers, and what went wrong, if anything did. */
export function runJobs() {
  return inScratch(async (scratch) => {
    const [home, folder, graph] = ['home', 'notes', 'graph'].map((name) => join(scratch, name));
    const vault = personalVault(Date.now());
    for (const [path, content] of Object.entries({ ...vault.files, ...FORMAT_FILES, ...WRITING_FILES }))
      writePage(folder, path, content);
    for (const [path, content] of Object.entries(vault.graph)) writePage(graph, path, content);

    const server = await serve(home, folder);
    try {
      await runCli(home, 'sources', 'add', 'graph', graph);
      await runCli(home, 'sources', 'formats', 'default', 'all');
      await server.indexed();
      const mcp = await server.connect({ profile: 'memory-writer', sources: ['default', 'graph'] });
      const outcomes = [];
      for (const job of JOBS) {
        const outcome = { request: job.request, goal: job.goal, calls: 0, bytes: 0, fault: '' };
        const client = job.grant ? await server.connect(job.grant) : mcp;
        async function call(tool: string, input: object) {
          outcome.calls++;
          const answer = await client.call(tool, input);
          outcome.bytes += Buffer.byteLength(JSON.stringify(answer));
          return answer;
        }
        await job
          .run({ call, vault, folder, owner: server.owner })
          .catch((error) => (outcome.fault = error.message));
        if (outcome.calls > job.goal) outcome.fault ||= 'It took too many calls.';
        outcomes.push(outcome);
      }
      return { outcomes, toolListBytes: Buffer.byteLength(JSON.stringify(await mcp.tools())) };
    } finally {
      await server.stop();
    }
  });
}
