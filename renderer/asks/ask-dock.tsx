/** What the server, or Tapline, is waiting to be told. It sits under the views and blocks none of them. */
import './asks.css';
import { type ReactNode, useState } from 'react';
import type { OpenAsk, ServerEntry } from '../../shared/api.ts';
import { oneLine } from '../../shared/format.ts';
import { type AskAnswer, urlOfElicitation, YES } from '../../shared/protocol/asks.ts';
import { api } from '../api.ts';
import { attempt } from '../store.ts';
import { ErrorBoundary } from '../ui/error-boundary.tsx';
import { AskCard, LinkToOpen } from './ask-card.tsx';
import { FormElicitation, UrlElicitation } from './elicitation.tsx';
import { Sampling } from './sampling.tsx';

const TITLES = {
  elicitation: 'asks you',
  sampling: 'asks a model, and you answer for it',
  login: 'needs you to sign in',
  confirm: 'leads to a private address',
};

function Question({
  server,
  ask,
  draftKey,
  answer,
}: {
  server: string;
  ask: OpenAsk;
  draftKey: string;
  answer(answer: AskAnswer): void;
}): ReactNode {
  switch (ask.kind) {
    case 'elicitation':
      return urlOfElicitation(ask.params) === undefined ? (
        <FormElicitation params={ask.params} draftKey={draftKey} answer={answer} />
      ) : (
        <UrlElicitation params={ask.params} answer={answer} />
      );
    case 'sampling':
      return <Sampling server={server} ask={ask.id} params={ask.params} draftKey={draftKey} answer={answer} />;
    case 'login':
      return (
        <AskCard actions={[['Cancel sign-in', () => answer({ refusal: 'The user cancelled the sign-in.' })]]}>
          <p>
            Sign in at <strong>{oneLine(ask.issuer, 200)}</strong>
            {ask.scope && (
              <>
                {' '}
                for <code>{oneLine(ask.scope, 400)}</code>
              </>
            )}
            . The browser then comes back to <code>{ask.redirectUri}</code>.
          </p>
          <LinkToOpen url={ask.url} label="Open the browser" />
        </AskCard>
      );
    default:
      return (
        <AskCard
          actions={[
            ['Do not follow', () => answer({ refusal: 'Not allowed' })],
            ['Follow it', () => answer(YES)],
          ]}
        >
          <p>{ask.question}</p>
        </AskCard>
      );
  }
}

export function AskDock({ server: { id, asks, settings } }: { server: ServerEntry }): ReactNode {
  const [chosen, setChosen] = useState<number>();
  const ask = asks.find((one) => one.id === chosen) ?? asks[0];
  if (!ask) return undefined;
  return (
    <section className="ask-dock pane side" aria-label="Question">
      <div className="bar line" role="alert">
        <h2>
          {settings.name} {TITLES[ask.kind]}
        </h2>
        <span className="dim grow clipped">{ask.during && `during ${oneLine(ask.during, 200)}`}</span>
        {asks.length > 1 &&
          asks.map((one, index) => (
            <button key={one.id} className="pill" aria-pressed={one === ask} onClick={() => setChosen(one.id)}>
              {index + 1} of {asks.length}
            </button>
          ))}
      </div>
      <ErrorBoundary key={ask.id}>
        <Question
          server={id}
          ask={ask}
          draftKey={`${id} ${ask.id}`}
          answer={(answer) => attempt(api.answerAsk(id, ask.id, answer))}
        />
      </ErrorBoundary>
    </section>
  );
}
