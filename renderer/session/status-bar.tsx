import type { ReactNode } from 'react';
import { PROBLEMS, type Severity } from '../../shared/capture/problems.ts';
import { formatBytes, formatDuration, plural } from '../../shared/format.ts';
import { isRunning } from '../actions.ts';
import { api } from '../api.ts';
import { ArmedGates } from '../breakpoints/indicators.tsx';
import { attempt, setPlace } from '../store.ts';
import { TapAddress } from '../taps/tap-address.tsx';
import { type Session, useTap } from './session.ts';

function Facts({ session: { server, path, overview } }: { session: Session }): ReactNode {
  const { frames, bytes, latency, indexed, cutOff, problems } = overview;
  const count = (severity: Severity): number =>
    problems.reduce((sum, problem) => sum + (PROBLEMS[problem.id].severity === severity ? problem.count : 0), 0);
  const tally = (['error', 'warning'] as const).filter(count).map((severity) => plural(count(severity), severity));
  const tap = useTap(path);
  const recordingProblem = tap?.problem ?? server?.recordingProblem;
  const isRecording = (tap !== undefined || (server && isRunning(server))) && !recordingProblem;
  return (
    <>
      {isRecording && (
        <span className="line">
          <i className="dot failed" />
          {tap?.address && bytes === 0 ? 'Waiting for a host at' : 'Recording'}
        </span>
      )}
      {tap?.address && <TapAddress address={tap.address} />}
      {tap?.isOwn && (
        <button className="link" onClick={() => attempt(api.stopTap(path))}>
          Stop the tap
        </button>
      )}
      {recordingProblem && (
        <span className="error clipped" role="alert" title={recordingProblem}>
          {recordingProblem}
        </span>
      )}
      <span>
        {plural(frames, 'frame')} · {formatBytes(bytes)}
      </span>
      {latency && (
        <span>
          tools/call p50 {formatDuration(latency.p50)} · p95 {formatDuration(latency.p95)}
        </span>
      )}
      {!isRecording && indexed < 1 && <span>Reading… {Math.floor(indexed * 100)}%</span>}
      {!isRecording && cutOff && (
        <span className="warning clipped">
          The file is cut off in its last record. Everything before the cut is here.
        </span>
      )}
      <span className="grow" />
      {tally.length > 0 && (
        <button
          title="Show these rows. The Check tab also counts what its rules find."
          onClick={() => setPlace({ tab: 'timeline', filter: 'is:problem' })}
        >
          On the timeline: {tally.join(' · ')}
        </button>
      )}
    </>
  );
}

export function StatusBar({ session }: { session?: Session }): ReactNode {
  return (
    <footer className="status-bar">
      <ArmedGates />
      {session ? <Facts session={session} /> : 'Everything stays on this machine.'}
    </footer>
  );
}
