/** Answers the Check tab, on the worker. */
import type { CheckSummary, ToolCheck } from '../../../shared/api/check.ts';
import { CANCELLED } from '../../../shared/api/work.ts';
import { messageOf } from '../../../shared/format.ts';
import { firedOnChange, firedOnNeighbours } from '../../../shared/rules/all-rules.ts';
import { tokensOfTool } from '../../../shared/rules/cost-rules.ts';
import { countsOf, type Fired, groupsOf, matrixOf, rejectsAll, type Silence } from '../../../shared/rules/findings.ts';
import type { Level } from '../../../shared/rules/rule.ts';
import { asSeenBy } from '../../../shared/targets/as-seen.ts';
import { type ApiFormat, exportCatalog } from '../../../shared/targets/export.ts';
import type { TargetId } from '../../../shared/targets/ids.ts';
import type { CaptureView } from '../view/capture-view.ts';
import type { OpenViews } from '../view/open-views.ts';
import { asWork, report } from '../work/progress.ts';
import { inSlices, readToEnd } from '../work/slices.ts';

export interface CheckRequest {
  path: string;
  silenced: Silence[];
  /** The captures of the user's other running servers. */
  neighbours: string[];
  against?: string;
}

const SENT_IN_GROUP = 100;

export class CheckViews {
  constructor(private readonly views: OpenViews) {}

  /** An open capture is checked in the background anyway. This is the same work, in view. */
  async finish(path: string): Promise<void> {
    const { views } = this;
    views.get(path).checker.isStopped = false;
    await asWork('check', path, async () => {
      try {
        await readToEnd(() => views.get(path).reader);
        await inSlices(() => {
          const { checker } = views.get(path);
          report('Checking the records', checker.progress);
          return checker.advance();
        });
      } catch (error) {
        if (messageOf(error) !== CANCELLED) throw error;
        views.get(path).checker.isStopped = true;
      }
    });
    views.refresh(path);
  }

  async summary(request: CheckRequest): Promise<CheckSummary> {
    const { path, against } = request;
    if (against && this.views.get(against).reader.advance())
      await asWork('contract', path, () => readToEnd(() => this.views.get(against).reader));
    const view = this.views.get(path);
    const fired = this.firedIn(view, request);
    const groups = groupsOf(fired, request);
    const matrix = matrixOf(fired, view.checker.catalog.tools);
    const worst = new Map<string | undefined, Level>();
    for (const { severity, findings } of groups)
      for (const { tool, targets } of findings) if (!targets && !worst.has(tool)) worst.set(tool, severity);
    const counts = countsOf(groups.filter(({ findings }) => !findings[0]!.targets));
    return {
      isDone: view.checker.behind === 0,
      stoppedAt: view.checker.isStopped ? view.checker.progress : undefined,
      counts,
      groups: groups.map(({ rule, severity, findings }) => ({
        rule,
        severity,
        findings: findings.slice(0, SENT_IN_GROUP),
        total: findings.length,
      })),
      tools: view.checker.catalog.tools.map((tool) => ({
        name: tool.name,
        tokens: tokensOfTool(tool),
        worst: worst.get(tool.name),
        outcomes: matrix.get(tool.name),
      })),
    };
  }

  tool(request: CheckRequest, name: string, target: TargetId | null): ToolCheck {
    const view = this.views.get(request.path);
    const { catalog } = view.checker;
    const tool = catalog.tools.find((one) => one.name === name);
    const fired = this.firedIn(view, request).filter(
      ({ found }) =>
        (found.tool === name || rejectsAll(found)) && (target ? found.targets?.includes(target) : !found.targets),
    );
    return {
      // The matrix shows a rejection even when its finding is silenced, so its reason must show too.
      groups: groupsOf(fired, target ? {} : request),
      original: tool?.json,
      asSeen: tool && target ? asSeenBy(target, tool, catalog) : undefined,
    };
  }

  export(path: string, format: ApiFormat): string {
    return exportCatalog(format, this.views.whole(path).checker.catalog.tools);
  }

  private firedIn({ checker }: CaptureView, { neighbours, against }: CheckRequest): Fired[] {
    const { catalog } = checker;
    const others = neighbours.map((path) => {
      const { serverName, tools } = this.views.get(path).checker.catalog;
      return { serverName, names: tools.map(({ name }) => name) };
    });
    const changes = against
      ? firedOnChange(this.views.whole(against).checker.listedCatalog, checker.listedCatalog)
      : [];
    return [...changes, ...checker.fired, ...firedOnNeighbours(catalog, others)];
  }
}
