import { parseArgs } from 'node:util';
import { z } from 'zod';
import type { Route } from '../server/contract/desktop.ts';
import { dataFolder } from '../server/platform/data-folder.ts';
import { typedPath } from '../server/platform/typed-path.ts';

/** What a launch asks of the app. A second launch hands it to the first. */
export const Request = z.object({
  folder: z.string().optional(),
  link: z.string().optional(),
  /** Set at login, when only the tray icon should appear. */
  hidden: z.boolean(),
});
export type Request = z.infer<typeof Request>;

export interface Launch {
  home: string;
  /** The Node that the `brainstem` command ran on, when that started the app. */
  node: string | undefined;
  request: Request;
}

const text = { type: 'string' } as const;

/** Chromium's switches are mixed in with ours, so ours are all named and others are passed over. */
export function parseLaunch(argv: string[]): Launch {
  const { values, positionals } = parseArgs({
    args: argv.slice(1),
    options: { home: text, folder: text, node: text },
    strict: false,
  });
  const [home, folder, node] = [values.home, values.folder, values.node].map(
    (value) => z.string().safeParse(value).data,
  );
  return {
    home: dataFolder(home),
    node,
    request: {
      folder: folder && typedPath(folder),
      link: positionals.find((word) => /^brainstem:/i.test(word)),
      hidden: values.hidden === true,
    },
  };
}

/** Any web page can open a `brainstem:` link, so all that one can do is show a cited page. */
export function routeOfLink(link: string): Route | undefined {
  const ref = /^brainstem:\/\/page\/([\w.~-]{1,500})\/?$/i.exec(link)?.[1];
  return ref === undefined ? undefined : `/page/${ref}`;
}
