import { type ReactNode, useMemo } from 'react';
import { clip, escapeControls } from '../../shared/format.ts';
import { JsonSpan } from '../../shared/json/span.ts';
import { objectOf } from '../../shared/json/write.ts';
import { type AskAnswer, defaultsOf, elicitResult, urlOfElicitation } from '../../shared/protocol/asks.ts';
import { fieldsOf } from '../../shared/schema/fields.ts';
import { argumentsOf, inView } from '../../shared/schema/form.ts';
import { Preview } from '../catalog/editor-parts.tsx';
import { Form } from '../catalog/form.tsx';
import { AskCard, LinkToOpen, useAnswerDraft } from './ask-card.tsx';

interface ElicitationProps {
  params: string;
  answer(answer: AskAnswer): void;
}

function Message({ params }: { params: string }): ReactNode {
  return <p className="prose">{escapeControls(clip(JsonSpan.of(params).get('message')?.string ?? '', 5000))}</p>;
}

const refusals = ({ answer }: ElicitationProps): [string, () => void][] => [
  ['Decline', () => answer(elicitResult('decline'))],
  ['Dismiss', () => answer(elicitResult('cancel'))],
];

export function FormElicitation({ params, draftKey, answer }: ElicitationProps & { draftKey: string }): ReactNode {
  const { fields, defaults } = useMemo(() => {
    const found = fieldsOf(JsonSpan.of(params).get('requestedSchema'));
    const filled = inView({ view: 'json', text: objectOf(defaultsOf(params)) }, 'form', found);
    return { fields: found, defaults: filled?.view === 'form' ? filled.entries : [] };
  }, [params]);
  const [entries, setEntries] = useAnswerDraft(draftKey, defaults);
  const { json, problem } = argumentsOf({ view: 'form', entries });
  return (
    <AskCard
      primary={['Accept', json === undefined ? undefined : () => answer(elicitResult('accept', json))]}
      actions={refusals({ params, answer })}
    >
      <Message params={params} />
      <div className="ask-fields">
        <Form fields={fields} entries={entries} onChange={setEntries} />
      </div>
      <Preview title="Your answer" json={json} problem={problem} />
    </AskCard>
  );
}

export function UrlElicitation({ params, answer }: ElicitationProps): ReactNode {
  return (
    <AskCard actions={[['Accept', () => answer(elicitResult('accept'))], ...refusals({ params, answer })]}>
      <Message params={params} />
      <LinkToOpen url={urlOfElicitation(params)!} label="Open the link" />
    </AskCard>
  );
}
