import type { ReactNode } from 'react';
import { originOf } from '../../shared/agent/settings.ts';
import { oneLine } from '../../shared/format.ts';
import type { Session } from '../session/session.ts';
import { Empty } from '../ui/note.tsx';
import { Split } from '../ui/split.tsx';
import { useLatest } from '../ui/use-latest.ts';
import { Conversation } from './conversation.tsx';
import { FileProblem, ModelButton, useModel } from './model-dialog.tsx';
import { ToolPicker, useChoice } from './tool-picker.tsx';

export function AgentView({ session }: { session: Session }): ReactNode {
  const owner = session.server!.id;
  const model = useModel();
  const [choice, setChoice] = useChoice(owner);
  const onChange = useLatest(setChoice);
  if (!model) return undefined;
  const { settings, keyed } = model;
  if (!settings)
    return (
      <Empty
        title="Try these tools on a model"
        action={
          <>
            <ModelButton model={model} isPrimary />
            <FileProblem model={model} />
          </>
        }
      >
        Watch which tool it picks, with what arguments, and what that costs. Use your own key for Anthropic&apos;s API
        or an OpenAI-compatible one, or a local model with no key.
      </Empty>
    );
  const origin = originOf(settings.baseUrl) ?? '';
  const setup = (
    <div className="pane side">
      <div className="bar stack agent-model">
        <div>
          <h2 className="clipped">{oneLine(settings.model, 100)}</h2>
          <p className="dim small clipped">
            {origin}, {keyed.includes(origin) ? 'with a key' : 'with no key'}
          </p>
        </div>
        <div className="line">
          <ModelButton model={model} />
        </div>
        <FileProblem model={model} />
      </div>
      <ToolPicker owner={owner} path={session.path} choice={choice} onChange={onChange} />
    </div>
  );
  return (
    <Split
      id="agent"
      panes={[
        { name: 'setup', size: 300, minSize: 200, content: setup },
        {
          name: 'conversation',
          minSize: 320,
          content: <Conversation session={session} owner={owner} choice={choice} />,
        },
      ]}
    />
  );
}
