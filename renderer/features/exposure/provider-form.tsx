import { type ReactNode, useState } from 'react';
import { ACCEPTANCE, type ProviderOffer, type UrlWarning } from '../../../server/contract/calls/exposure.ts';
import { act, call, useCall } from '../../owner/calls.ts';
import { Badge } from '../../ui/badge.tsx';
import { Callout } from '../../ui/callout.tsx';
import { Checkbox, Radios } from '../../ui/choices.tsx';
import { DialogButton } from '../../ui/dialog.tsx';
import { DraftForm, NOT_YET } from '../../ui/draft-form.tsx';
import { type DraftName, storedDraft } from '../../ui/drafts.ts';
import type { Typed } from '../../ui/form.tsx';
import { OutsideLink } from '../../ui/outside-link.tsx';
import { Prose } from '../../ui/prose.tsx';
import { Loaded } from '../../ui/states.tsx';
import { takeFocus } from '../../ui/take-focus.ts';
import { ProviderFields } from './provider-fields.tsx';

interface Props {
  onStarted?: () => void;
}

/** What the owner was told about the URL, and whether they have ticked it. */
interface Asked {
  warnings: UrlWarning[];
  accepted: boolean;
  /** Asking again brings the keyboard back to the question. */
  times: number;
}

function UrlQuestion({ asked, onChange }: { asked: Asked; onChange: (asked: Asked) => void }): ReactNode {
  return (
    <div className="stack" tabIndex={-1} ref={takeFocus}>
      {asked.warnings.map(({ reason, message, remedy }) => (
        <Callout key={reason} tone="warn" title={message}>
          <Prose text={remedy} />
        </Callout>
      ))}
      <Checkbox
        label={ACCEPTANCE[asked.warnings[0]?.reason ?? 'url_change']}
        checked={asked.accepted}
        onChange={(accepted) => onChange({ ...asked, accepted })}
      />
    </div>
  );
}

function draftOf({ mode, label }: ProviderOffer): DraftName {
  return { key: `tunnel ${mode}`, title: `Tunnel settings for ${label}`, isSecret: true };
}

function ProviderChoice({ providers, onStarted }: Props & { providers: ProviderOffer[] }): ReactNode {
  const suggested =
    providers.find((each) => storedDraft(draftOf(each)) !== undefined) ??
    providers.find(({ usedLast }) => usedLast) ??
    providers.find(({ program }) => program?.installed) ??
    providers[0];
  const [mode, setMode] = useState(suggested?.mode ?? '');
  const [asked, setAsked] = useState<Asked>();
  const provider = providers.find((each) => each.mode === mode);
  if (!provider) return null;
  const { program } = provider;

  async function start(typed: Typed): Promise<unknown> {
    const choice = { mode, url: typed('url'), token: typed('token') || undefined };
    const warnings = await call('exposure.warnings', choice);
    // A tick counts only for the warnings that it stood under.
    const isAccepted = asked?.accepted && JSON.stringify(asked.warnings) === JSON.stringify(warnings);
    if (warnings.length > 0 && !isAccepted) {
      setAsked({ warnings, accepted: false, times: (asked?.times ?? 0) + 1 });
      return NOT_YET;
    }
    await act('exposure.start', { ...choice, acceptUnstableUrl: isAccepted, acceptUrlChange: isAccepted });
    return onStarted?.();
  }

  return (
    <DraftForm draft={draftOf(provider)} submit="Expose my brain" onSubmit={start}>
      <Radios
        label="Tunnel provider"
        look="tiles"
        value={mode}
        onChange={(chosen) => {
          setMode(chosen);
          setAsked(undefined);
        }}
        options={providers.map((each) => ({
          value: each.mode,
          label: each.label,
          detail: each.summary,
          aside: each.program?.installed && <Badge tone="good">Installed</Badge>,
        }))}
      />
      {program?.installed === false && (
        <Callout
          tone="info"
          title={`${program.name} is not installed on this computer.`}
          actions={
            <OutsideLink asButton url={program.installLink}>
              Download
            </OutsideLink>
          }
        />
      )}
      <ProviderFields key={mode} provider={provider} />
      {asked && <UrlQuestion key={asked.times} asked={asked} onChange={setAsked} />}
    </DraftForm>
  );
}

export function ProviderForm(props: Props): ReactNode {
  // The owner may come back from installing a program.
  const providers = useCall('exposure.programs', undefined, { refetchOnWindowFocus: true });
  return <Loaded query={providers}>{(found) => <ProviderChoice {...props} providers={found} />}</Loaded>;
}

export function ChangeProvider(): ReactNode {
  return (
    <DialogButton label="Tunnel settings…" title="Tunnel settings">
      {(close) => <ProviderForm onStarted={close} />}
    </DialogButton>
  );
}
