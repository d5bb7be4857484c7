import * as z from 'zod/mini';
import type { MockCommands } from '../../../shared/api/mocks.ts';
import { HOST_IDS } from '../../../shared/hosts/hosts.ts';
import { launchOf } from '../mock/launch.ts';
import type { Workspace } from '../workspace.ts';
import { type Handlers, index, text } from './handlers.ts';

export function mockCommands(workspace: Workspace): Handlers<MockCommands> {
  const nameOf = (capture: string): string => workspace.library.get(workspace.checkedCapture(capture))!.name;
  return {
    startMock: [
      z.tuple([text, z.object({ port: index.check(z.lte(65_535)), latency: z.boolean() })]),
      (capture, options) => workspace.mocks.start(capture, nameOf(capture), options),
    ],
    stopMock: [z.tuple([text]), (capture) => workspace.mocks.stop(capture)],
    mockLaunch: [
      z.tuple([text, z.boolean(), z.enum([...HOST_IDS, 'claude-mcp-add', 'command'])]),
      (capture, latency, format) => launchOf(capture, nameOf(capture), latency, format),
    ],
  };
}
