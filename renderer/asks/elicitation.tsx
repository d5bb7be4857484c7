import { type ReactNode, useMemo } from 'react';
import { clip, escapeControls } from '../../shared/format.ts';
import { JsonSpan } from '../../shared/json/span.ts';
import { objectOf } from '../../shared/json/write.ts';
import { type AskAnswer, defaultsOf, elicitResult, urlOfElicitation } from '../../shared/protocol/asks.ts';
import { argumentsOf, draftOf, valueOf } from '../../shared/schema/form.ts';
import { FormModel } from '../../shared/schema/model.ts';
import { Preview } from '../catalog/editor-parts.tsx';
import { Form } from '../form/form.tsx';
import { useViolations } from '../form/use-violations.ts';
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
  const { schema, model, defaults } = useMemo(() => {
    const requested = JsonSpan.of(params).get('requestedSchema');
    const filled = draftOf(valueOf(JsonSpan.of(objectOf(defaultsOf(params)))));
    return { schema: requested?.raw, model: new FormModel(requested), defaults: filled };
  }, [params]);
  const [draft, setDraft] = useAnswerDraft(draftKey, defaults);
  const { json, problem } = argumentsOf(draft);
  const violations = useViolations(schema, json);
  return (
    <AskCard
      primary={['Accept', json === undefined ? undefined : () => answer(elicitResult('accept', json))]}
      actions={refusals({ params, answer })}
    >
      <Message params={params} />
      <div className="ask-fields">
        <Form model={model} draft={draft} violations={violations} onChange={setDraft} />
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
