import type { ReactNode } from 'react';
import type { ProviderField, ProviderOffer } from '../../../server/contract/calls/exposure.ts';
import { TextField } from '../../ui/fields.tsx';
import { OutsideLink } from '../../ui/outside-link.tsx';
import { Prose } from '../../ui/prose.tsx';

function Hint({ field: { hint, link } }: { field: ProviderField }): ReactNode {
  return link ? <OutsideLink url={link}>{hint}</OutsideLink> : <Prose text={hint} />;
}

/** What a provider needs from the owner, filled in with what was saved. */
export function ProviderFields({ provider: { token, url } }: { provider: ProviderOffer }): ReactNode {
  if (!token && !url) return null;
  return (
    <div className={token && url && 'field-pair'}>
      {token && (
        <TextField
          label={token.label}
          name="token"
          type="password"
          placeholder={token.saved ? 'Saved' : ''}
          hint={<Hint field={token} />}
        />
      )}
      {url && (
        <TextField
          label={url.label}
          name="url"
          required={url.required}
          defaultValue={url.saved}
          placeholder={url.placeholder}
          hint={<Hint field={url} />}
        />
      )}
    </div>
  );
}
