import './disclosure.css';
import { ChevronRight } from 'lucide-react';
import { type ReactNode, useState } from 'react';

interface Props {
  title: ReactNode;
  /** The current value, in a few words. */
  summary?: ReactNode;
  startsOpen?: boolean;
  children: ReactNode;
}

/** A row that opens. What is inside is mounted, and so loaded, only while it is open. */
export function Disclosure({ title, summary, startsOpen = false, children }: Props): ReactNode {
  const [open, setOpen] = useState(startsOpen);
  return (
    <div className="disclosure">
      <button type="button" className="row" aria-expanded={open} onClick={() => setOpen(!open)}>
        <ChevronRight className="muted" />
        <span className="row-title grow">{title}</span>
        <span className="disclosure-summary muted one-line">{summary}</span>
      </button>
      {open && <div className="stack">{children}</div>}
    </div>
  );
}
