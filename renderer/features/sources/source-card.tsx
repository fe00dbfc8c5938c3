import { FolderOpen } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Problem, Source } from '../../../server/contract/calls/sources.ts';
import { count, joined } from '../../format.ts';
import { Disclosure } from '../../ui/disclosure.tsx';
import { Row } from '../../ui/layout.tsx';
import { outermost } from '../folders/rules.ts';
import { EditorSwitch } from './editor-switch.tsx';
import { FurtherFormats } from './further-formats.tsx';
import { MaskedSecrets } from './masked-secrets.tsx';
import { NeverShared } from './never-shared.tsx';
import { Problems } from './problems.tsx';
import { Released } from './released.tsx';
import { RemoveSource } from './remove-source.tsx';
import { SourceSettingsForm } from './source-settings-form.tsx';
import { PrivatePages, Withheld } from './withheld.tsx';

const KINDS: Record<Source['kind'], string> = {
  obsidian: 'Obsidian vault',
  logseq: 'Logseq graph',
  markdown: 'Markdown',
};

export function SourceCard({ source, problems }: { source: Source; problems: Problem[] }): ReactNode {
  const { id, name, folder, kind, pages, hiddenFolders, privatePages } = source;
  const neverShared = outermost(hiddenFolders.map((path) => ({ source: id, path })));
  return (
    <section className="card" aria-label={`${name} (${id})`}>
      <Row
        icon={FolderOpen}
        title={<h2>{name}</h2>}
        detail={
          <>
            {KINDS[kind]} · {count(pages, 'page')} · <code>{id}</code>
            <div>{folder}</div>
          </>
        }
      >
        <RemoveSource source={source} />
      </Row>
      <Problems source={source} problems={problems} />
      <Withheld source={source} />
      <MaskedSecrets source={source} />
      <Released sourceId={id} />
      <Disclosure title="Never shared" summary={joined(neverShared.map(({ path }) => path)) || 'None'}>
        <NeverShared source={source} />
      </Disclosure>
      <Disclosure title="Further formats" summary={joined(source.formats) || 'None'}>
        <FurtherFormats source={source} offered="all" />
      </Disclosure>
      <Disclosure title="Private pages" summary={privatePages.toLocaleString()}>
        <p className="muted small">
          No app sees a page tagged <code>#private</code>, or with <code>visibility: private</code> or{' '}
          <code>private: true</code>.
        </p>
        <PrivatePages sourceId={id} />
      </Disclosure>
      <EditorSwitch source={source} />
      <SourceSettingsForm source={source} />
    </section>
  );
}
