/** Compares a tapped run with one of Tapline's own, and finds the one to compare it with. */
import type { HostReport } from '../../../shared/api/host-taps.ts';
import type { CaptureHeader } from '../../../shared/capture/record.ts';
import { comparisonLines, compareRuns } from '../../../shared/compare/run-compare.ts';
import { isSameServer, type Run } from '../../../shared/compare/run-facts.ts';
import { readHeader } from '../capture/header.ts';
import type { CaptureReader } from '../capture/reader.ts';
import type { OpenViews } from '../view/open-views.ts';
import { inSlices } from '../work/slices.ts';
import { readRun } from './read-run.ts';

export async function runIn(views: OpenViews, capture: string): Promise<Run> {
  await inSlices(() => views.get(capture).reader.advance());
  return readRun(views.get(capture).reader);
}

/** Above zero for the same server. A run that copied the host's PATH shows the least, so it comes after the others. */
function likeness(tapped: CaptureHeader, { target, name }: CaptureHeader): number {
  const copiesHost =
    target?.transport === 'stdio' && target.env.PATH !== undefined && target.env.PATH === tapped.tap?.path;
  const isNamesake = name !== undefined && name === tapped.name;
  if (!isSameServer(target, tapped.target)) return isNamesake ? 2 : 0;
  if (copiesHost) return 1;
  return isNamesake ? 4 : 3;
}

/** `captures` are newest first. */
export async function hostReport(
  views: OpenViews,
  tapped: string,
  chosen: string | undefined,
  captures: string[],
): Promise<HostReport> {
  const { header } = views.get(tapped).reader;
  const scoreOf = (path: string): { path: string; score: number }[] => {
    try {
      const other = readHeader(path);
      return other.tap ? [] : [{ path, score: likeness(header, other) }];
    } catch {
      // A capture that cannot be opened is not offered.
      return [];
    }
  };
  const candidates = captures
    .flatMap(scoreOf)
    .toSorted((a, b) => b.score - a.score)
    .map(({ path, score }) => ({ path, isMatch: score > 0 }));
  const path = chosen ?? candidates.find(({ isMatch }) => isMatch)?.path;
  if (!path) return { candidates };
  const own = await runIn(views, path);
  return { candidates, compared: { path, ...compareRuns(await runIn(views, tapped), own) } };
}

/** For a terminal. The tapped capture may be either of the two. */
export function hostComparisonLines(first: CaptureReader, second: CaptureReader): string[] {
  const [tapped, own] = first.header.tap ? [first, second] : [second, first];
  return comparisonLines(compareRuns(readRun(tapped), readRun(own)));
}
