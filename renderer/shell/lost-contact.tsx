import type { ReactNode } from 'react';
import { useCall } from '../owner/calls.ts';
import { FailureCallout } from '../ui/callout.tsx';

/** Says so when the server has stopped answering, since what is on screen is then out of date. */
export function LostContact(): ReactNode {
  const { error } = useCall('app.status');
  return (
    error && (
      <div className="banner">
        <FailureCallout error={error} />
      </div>
    )
  );
}
