import { Fragment, type ReactNode, useMemo } from 'react';
import { clip, escapeControls, oneLine } from '../../shared/format.ts';
import { JsonSpan } from '../../shared/json/span.ts';
import { type AskAnswer, conversationOf, sampledText, sampledToolUse } from '../../shared/protocol/asks.ts';
import { fieldsOf } from '../../shared/schema/fields.ts';
import { argumentsOf, type Entry } from '../../shared/schema/form.ts';
import { Form } from '../catalog/form.tsx';
import { AskCard, useAnswerDraft } from './ask-card.tsx';

interface Reply {
  text: string;
  /** The tool to call in place of a text. */
  tool?: string;
  entries: Entry[];
}

const NO_REPLY: Reply = { text: '', entries: [] };

export function Sampling({
  params,
  draftKey,
  answer,
}: {
  params: string;
  draftKey: string;
  answer(answer: AskAnswer): void;
}): ReactNode {
  const { turns, tools } = useMemo(() => {
    const offered = JsonSpan.of(params).get('tools')?.items ?? [];
    return {
      turns: conversationOf(params),
      tools: new Map(offered.map((tool) => [tool.get('name')?.string ?? '', fieldsOf(tool.get('inputSchema'))])),
    };
  }, [params]);
  const [reply, setReply] = useAnswerDraft(draftKey, NO_REPLY);
  const { tool, text, entries } = reply;
  const { json } = argumentsOf({ view: 'form', entries });
  const send = (): void => answer(tool === undefined ? sampledText(text) : sampledToolUse(tool, json!));
  return (
    <AskCard
      primary={['Reply', tool !== undefined && json === undefined ? undefined : send]}
      actions={[['Refuse', () => answer({ refusal: 'The user refused' })]]}
    >
      <dl className="facts">
        {turns.slice(-50).map(([role, said], index) => (
          <Fragment key={index}>
            <dt>{oneLine(role, 20)}</dt>
            <dd className="prose">{escapeControls(clip(said, 5000))}</dd>
          </Fragment>
        ))}
      </dl>
      {tools.size > 0 && (
        <div className="line wrap">
          <button
            className="pill"
            aria-pressed={tool === undefined}
            onClick={() => setReply({ ...reply, tool: undefined })}
          >
            Text
          </button>
          {[...tools.keys()].map((name) => (
            <button
              key={name}
              className="pill"
              aria-pressed={tool === name}
              onClick={() => setReply({ text, tool: name, entries: [] })}
            >
              Call {oneLine(name, 60)}
            </button>
          ))}
        </div>
      )}
      {tool === undefined ? (
        <textarea
          className="field"
          rows={2}
          aria-label="The model's reply"
          placeholder="What the model says"
          value={text}
          onChange={({ target }) => setReply({ ...reply, text: target.value })}
        />
      ) : (
        <div className="ask-fields">
          <Form
            fields={tools.get(tool)!}
            entries={entries}
            onChange={(typed) => setReply({ ...reply, entries: typed })}
          />
        </div>
      )}
    </AskCard>
  );
}
