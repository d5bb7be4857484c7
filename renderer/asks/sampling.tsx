import { Fragment, type ReactNode, useMemo } from 'react';
import { clip, escapeControls, oneLine } from '../../shared/format.ts';
import { JsonSpan } from '../../shared/json/span.ts';
import { type AskAnswer, conversationOf, sampled } from '../../shared/protocol/asks.ts';
import { argumentsOf, EMPTY_DRAFT, type FormDraft } from '../../shared/schema/form.ts';
import { FormModel } from '../../shared/schema/model.ts';
import { Form } from '../form/form.tsx';
import { AskCard, useAnswerDraft } from './ask-card.tsx';
import { type Drafted, DraftedCalls, ModelDraft } from './model-draft.tsx';

interface Reply {
  text: string;
  /** The tool to call in place of a text. */
  tool?: string;
  draft: FormDraft;
}

const NO_REPLY: Reply = { text: '', draft: EMPTY_DRAFT };

export function Sampling({
  server,
  ask,
  params,
  draftKey,
  answer,
}: {
  server: string;
  ask: number;
  params: string;
  draftKey: string;
  answer(answer: AskAnswer): void;
}): ReactNode {
  const { turns, tools } = useMemo(() => {
    const offered = JsonSpan.of(params).get('tools')?.items ?? [];
    return {
      turns: conversationOf(params),
      tools: new Map(offered.map((tool) => [tool.get('name')?.string ?? '', new FormModel(tool.get('inputSchema'))])),
    };
  }, [params]);
  const [reply, setReply] = useAnswerDraft(draftKey, NO_REPLY);
  // Kept apart, so that what the user typed is back when the draft is discarded.
  const [drafted, setDrafted] = useAnswerDraft<Drafted | undefined>(`${draftKey} model`, undefined);
  const { draft } = reply;
  const { text } = drafted ?? reply;
  const tool = drafted ? undefined : reply.tool;
  const { json } = argumentsOf(draft);
  const send = (): void =>
    answer(
      sampled(
        tool === undefined ? { calls: [], ...drafted, text } : { text: '', calls: [{ name: tool, json: json! }] },
      ),
    );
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
      <ModelDraft server={server} ask={ask} drafted={drafted} onDraft={setDrafted} />
      {tools.size > 0 && !drafted && (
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
              onClick={() => setReply({ ...reply, tool: name, draft: EMPTY_DRAFT })}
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
          onChange={({ target }) =>
            drafted ? setDrafted({ ...drafted, text: target.value }) : setReply({ ...reply, text: target.value })
          }
        />
      ) : (
        <div className="ask-fields">
          <Form model={tools.get(tool)!} draft={draft} onChange={(typed) => setReply({ ...reply, draft: typed })} />
        </div>
      )}
      {drafted && <DraftedCalls calls={drafted.calls} />}
    </AskCard>
  );
}
