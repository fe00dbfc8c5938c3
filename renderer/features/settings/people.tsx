import { type ReactNode, useState } from 'react';
import type { Person } from '../../../server/contract/calls/consent.ts';
import type { Profile } from '../../../server/contract/grant.ts';
import { joined } from '../../format.ts';
import { act, useCall } from '../../owner/calls.ts';
import { Checkbox } from '../../ui/choices.tsx';
import { ConfirmButton } from '../../ui/dialog.tsx';
import { Disclosure } from '../../ui/disclosure.tsx';
import { DraftForm } from '../../ui/draft-form.tsx';
import { storedDraft } from '../../ui/drafts.ts';
import { Select, TextField } from '../../ui/fields.tsx';
import type { Typed } from '../../ui/form.tsx';
import { Row } from '../../ui/layout.tsx';
import { Loaded } from '../../ui/states.tsx';
import { useSaved } from '../../ui/use-saved.ts';
import { LEVELS } from '../grant/levels.ts';

const DRAFT = { key: 'person', title: 'A person who may sign in' };

const RIGHTS: { value: Profile | null; label: string }[] = [
  { value: null, label: 'No pages' },
  ...LEVELS.filter(({ value }) => value !== 'operator'),
];

function PersonRow({ person }: { person: Person }): ReactNode {
  const { email, isOwner, hasSignedIn } = person;
  const [profile, setProfile] = useSaved(person.profile, (next) =>
    act('people.put', { email, isOwner, profile: next }),
  );
  const options = RIGHTS.some(({ value }) => value === profile)
    ? RIGHTS
    : [...RIGHTS, { value: profile, label: `${profile}` }];
  return (
    <Row
      title={isOwner ? `${email} (you)` : email}
      detail={hasSignedIn ? 'Has signed in' : 'Has not signed in yet'}
    >
      <Select label={`The most that ${email} gets`} options={options} value={profile} onChange={setProfile} />
      <ConfirmButton
        look="quiet"
        label="Remove"
        title={`Remove ${email}?`}
        confirm="Remove"
        action={() => act('people.remove', { email })}
      >
        Every connection that they made ends at once.
      </ConfirmButton>
    </Row>
  );
}

function AddPerson(): ReactNode {
  const [isOwner, setIsOwner] = useState(false);
  async function add(typed: Typed): Promise<void> {
    await act('people.add', { email: typed('email'), isOwner, profile: isOwner ? 'inbox-writer' : null });
    setIsOwner(false);
  }
  return (
    <DraftForm
      draft={DRAFT}
      submit="Add person"
      onSubmit={add}
      others={
        <div className="grow">
          <Checkbox label="This is me" checked={isOwner} onChange={setIsOwner} />
        </div>
      }
    >
      <TextField
        label="Email"
        name="email"
        type="email"
        required
        hint="Anyone but you gets no pages until you choose more."
      />
    </DraftForm>
  );
}

export function People(): ReactNode {
  const people = useCall('people.list');
  return (
    <Disclosure
      title="People who may sign in"
      summary={people.data && (joined(people.data.map(({ email }) => email)) || 'Nobody')}
      startsOpen={storedDraft(DRAFT) !== undefined}
    >
      <Loaded query={people}>
        {(all) => all.map((person) => <PersonRow key={person.email} person={person} />)}
      </Loaded>
      <AddPerson />
    </Disclosure>
  );
}
