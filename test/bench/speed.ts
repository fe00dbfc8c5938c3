import { readFileSync } from 'node:fs';
import { availableParallelism, cpus, loadavg } from 'node:os';
import { join, resolve } from 'node:path';
import { Command } from 'commander';
import { fetchModel } from '../support/model.ts';
import { inScratch, pagesIn, writePage } from './files.ts';
import { generateVault } from './generate.ts';
import { peerAt } from './mcp.ts';
import { measureBrainstem, measureFloor, measurePeer } from './measure.ts';
import { queriesFrom } from './queries.ts';
import { printTable } from './table.ts';
import { workOf } from './workloads.ts';

const command = new Command('npm run bench --')
  .description(
    "Times the built server's tools over HTTP and stdio, and the owner's calls. It works on a copy of the folder.",
  )
  .argument('[folder]', 'Markdown pages; without it, pages are generated')
  .option('--pages <counts>', 'the sizes to generate', '1000,15000,150000')
  .option('--calls <count>', 'calls for each figure', '500')
  .option('--meaning', 'also embed every page, and time search with meaning')
  .option(
    '--peer <url>',
    'also time this MCP server, which holds the same pages and will be written to; set PEER_TOKEN',
  )
  .option('--generate <folder>', 'only write the generated pages here, for a peer to import')
  .parse();
const options = command.opts();
const [given] = command.args;
const sizes = options.pages.split(',').map(Number);

if ((options.generate || (options.peer && !given)) && sizes.length > 1)
  command.error('Give --pages one size.');
const peer = options.peer && peerAt(options.peer);

async function run(fill: (folder: string) => void) {
  await inScratch(async (scratch) => {
    const folder = join(scratch, 'notes');
    fill(folder);
    const paths = pagesIn(folder);
    const queries = queriesFrom(folder, paths);
    const work = workOf(queries, Number(options.calls));
    const model = options.meaning ? await fetchModel() : undefined;
    console.log(`## ${paths.length.toLocaleString('en')} pages, load average ${loadavg()[0].toFixed(1)}\n`);

    const floor = await measureFloor(work);
    const { timings, stdio, screens, heavy, figures } = await measureBrainstem(
      join(scratch, 'home'),
      { folder, paths, queries },
      work,
      model,
    );
    const theirs = peer ? await measurePeer(peer, work) : new Map();
    const overHttp = new Map([...floor, ...timings]);
    printTable(
      [...new Set([...overHttp.keys(), ...stdio.keys()])].map((name) => {
        const { p50, p95, perSecond } = overHttp.get(name) ?? {};
        const other = theirs.get(name.replace(', with meaning', ''));
        return {
          Call: name,
          'p50 ms': p50,
          'p95 ms': p95,
          'Calls/s': perSecond,
          'Stdio p50': stdio.get(name)?.p50,
          'Stdio p95': stdio.get(name)?.p95,
          'Peer p50': other?.p50,
          'Peer p95': other?.p95,
          'Peer calls/s': other?.perSecond,
          'Times faster': other && (name.includes('clients') ? perSecond / other.perSecond : other.p50 / p50),
        };
      }),
    );
    printTable(
      [...screens].map(([name, { p50, p95 }]) => ({ "Owner's call": name, 'p50 ms': p50, 'p95 ms': p95 })),
    );
    printTable(
      [...heavy].map(([name, { ms, longestWaitMs }]) => ({
        'Heavy call': name,
        ms,
        "Longest wait of another client's read, ms": longestWaitMs,
      })),
    );
    printTable([...figures].map(([name, value]) => ({ Figure: name, Value: value })));
  });
}

function copyPages(from: string, to: string) {
  const paths = pagesIn(from);
  if (paths.length === 0) command.error(`There are no Markdown pages in ${from}.`);
  for (const path of paths) writePage(to, path, readFileSync(join(from, path)));
}

if (options.generate) generateVault(resolve(options.generate), sizes[0]);
else {
  console.log(`${cpus()[0].model}, ${availableParallelism()} cores, Node ${process.version}\n`);
  if (given) await run((folder) => copyPages(given, folder));
  else for (const size of sizes) await run((folder) => generateVault(folder, size));
}
