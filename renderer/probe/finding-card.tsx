/** One fault, with the smallest call that shows it. */
import type { ReactNode } from 'react';
import type { ProbeFinding } from '../../shared/api/probe.ts';
import { escapeControls, oneLine } from '../../shared/format.ts';
import { nameOfCall } from '../../shared/probe/report.ts';
import { PROBE } from '../../shared/rules/probe/rules.ts';
import { draftFrom } from '../../shared/schema/form.ts';
import { rowOfCall } from '../actions.ts';
import { api } from '../api.ts';
import { replaceDraft } from '../catalog/drafts.ts';
import type { Session } from '../session/session.ts';
import { attempt, setPlace, showRow, showToast } from '../store.ts';

export function FindingCard({
  session,
  capture = session.path,
  finding,
}: {
  session: Session;
  capture?: string;
  finding: ProbeFinding;
}): ReactNode {
  const { id } = session.server!;
  const { tool, pointer, message, evidence, t } = finding;
  const rule = PROBE[finding.rule];
  const show = async (): Promise<void> => showRow(capture, await rowOfCall({ capture, t }));
  const open = async (): Promise<void> => {
    await replaceDraft(session, tool, draftFrom(await api.probeArguments(id, finding.id)));
    setPlace({ tab: 'tools', tools: tool });
  };
  const save = async (): Promise<void> => {
    const [args, { file }] = await Promise.all([api.probeArguments(id, finding.id), api.savedCalls(id)]);
    await api.saveCall(id, { name: nameOfCall({ ...finding, arguments: args }), tool, arguments: args }, file);
    showToast({ text: `Saved in ${file}.`, isNews: true });
  };
  return (
    <article className="note" data-severity={rule.severity} aria-label={`${rule.id} in ${tool}`}>
      <div className="line wrap">
        <h3>{rule.title}</h3>
        <code className="clipped">{oneLine(tool, 80)}</code>
        {pointer && <code className="dim clipped">{oneLine(pointer, 80)}</code>}
        <span className="grow" />
        <small className="dim mono">{rule.id}</small>
      </div>
      <p className="prose">{escapeControls(message)}</p>
      <dl>
        <dt>Smallest arguments</dt>
        <dd>
          <pre>{escapeControls(finding.arguments)}</pre>
        </dd>
        {evidence && (
          <>
            <dt>The server said</dt>
            <dd>
              <pre>{escapeControls(evidence)}</pre>
            </dd>
          </>
        )}
      </dl>
      <p className="fix">{rule.fix}</p>
      <div className="line wrap probe-actions">
        <button className="button" onClick={() => attempt(show())}>
          Show on timeline
        </button>
        <button className="button" onClick={() => attempt(open())}>
          Open in form
        </button>
        <button className="button" onClick={() => attempt(save())}>
          Save call
        </button>
      </div>
    </article>
  );
}
