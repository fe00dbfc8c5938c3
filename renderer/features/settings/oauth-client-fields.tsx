import type { ReactNode } from 'react';
import { TextField } from '../../ui/fields.tsx';

/** The owner's own client at a provider. Its secret is never read back. */
export function OAuthClientFields({
  clientId,
  clientSecret,
}: {
  clientId?: string;
  clientSecret?: string;
}): ReactNode {
  return (
    <div className="field-pair">
      <TextField label="Client ID" name="clientId" required defaultValue={clientId} />
      <TextField
        label="Client secret"
        name="clientSecret"
        type="password"
        required
        defaultValue={clientSecret}
      />
    </div>
  );
}
