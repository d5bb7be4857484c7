/** Finds and ends everything that a server started. The server leads its own session and group. */
import { execFile, spawn } from 'node:child_process';
import fs from 'node:fs';
import type { Writable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';

interface Process {
  pid: number;
  parent: number;
  group: number;
  state: string;
}

function readStat(pid: string): Process[] {
  try {
    const stat = fs.readFileSync(`/proc/${pid}/stat`, 'latin1');
    const [state, parent, group] = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
    return [{ pid: Number(pid), parent: Number(parent), group: Number(group), state: state! }];
  } catch {
    return [];
  }
}

/** The sockets that are a process's stdout and stderr. Only Linux tells. */
function outputsOf(pid: number): string[] {
  try {
    return [1, 2].map((fd) => fs.readlinkSync(`/proc/${pid}/fd/${fd}`)).filter((link) => link.startsWith('socket:'));
  } catch {
    return [];
  }
}

async function listProcesses(): Promise<Process[]> {
  // Small Linux images have no ps.
  if (process.platform === 'linux')
    return fs.readdirSync('/proc').flatMap((name) => (/^\d+$/.test(name) ? readStat(name) : []));
  const { stdout } = await promisify(execFile)('/bin/ps', ['-A', '-o', 'pid=,ppid=,pgid=,state=']);
  return Array.from(stdout.matchAll(/(\d+) +(\d+) +(\d+) +(\S)/g), ([, pid, parent, group, state]) => ({
    pid: Number(pid),
    parent: Number(parent),
    group: Number(group),
    state: state!,
  }));
}

/**
 * Reads process groups until Tapline's end of the pipe closes, which even `kill -9` causes. It holds the
 * server's stdin as descriptor 3, so the server is still there to be asked for its newest descendants.
 */
const WATCHDOG = `under() { for p in $(cat /proc/$1/task/*/children || pgrep -P $1); do echo $p; under $p; done; }
while read -r line; do groups=$line; done
for g in $groups; do all="$all -$g $(under $g)"; done
exec 3>&-
sleep 1; for p in $all; do kill -s TERM -- $p; done
sleep 1; for p in $all; do kill -s KILL -- $p; done`;

const POLL_MS = 15;
/** Servers start their helpers early, so the watchdog is told often at first and then seldom. */
const FIRST_SURVEY_MS = 500;
const SLOWEST_SURVEY_MS = 30_000;

export interface ProcessTree {
  /** Notes descendants that left the group, while their parents can still lead to them. Returns how many run. */
  survey(): Promise<number>;
  signal(signal: 'SIGTERM' | 'SIGKILL'): Promise<void>;
  release(): void;
}

function posixTree(root: number, stdin: Writable, isRunning: () => boolean): ProcessTree {
  const outputs = outputsOf(root);
  let groups = new Set([root]);
  const watchdog = spawn('/bin/sh', ['-c', WATCHDOG], {
    stdio: ['pipe', 'ignore', 'ignore', stdin],
    detached: true,
    cwd: '/',
    env: { PATH: '/usr/bin:/bin' },
  });
  // Without the watchdog an orderly stop still ends the tree.
  watchdog.on('error', () => {});
  watchdog.stdin!.on('error', () => {}).write(`${root}\n`);
  let timer: NodeJS.Timeout;
  const surveyAfter = (ms: number): void => {
    timer = setTimeout(() => {
      surveyAfter(Math.min(2 * ms, SLOWEST_SURVEY_MS));
      void tree.survey();
    }, ms).unref();
  };
  surveyAfter(FIRST_SURVEY_MS);
  const tree: ProcessTree = {
    async survey() {
      const running = (await listProcesses()).filter(({ state }) => state !== 'Z');
      // A crash orphans those that left the group since the last survey. Their inherited output still gives them away.
      for (const { pid, group } of isRunning() ? [] : running)
        if (outputsOf(pid).some((output) => outputs.includes(output))) groups.add(group);
      const members = new Set<number>();
      for (let known = -1; known < members.size;) {
        known = members.size;
        for (const { pid, parent, group } of running) {
          if (!groups.has(group) && !members.has(parent)) continue;
          members.add(pid);
          groups.add(group);
        }
      }
      // The number of an empty group can be given to a stranger.
      groups = new Set(running.filter(({ pid }) => members.has(pid)).map(({ group }) => group));
      watchdog.stdin!.write(`${[...groups].join(' ')}\n`);
      return members.size;
    },
    async signal(signal) {
      for (const group of groups) {
        try {
          process.kill(-group, signal);
        } catch {
          // It ended since the survey.
        }
      }
    },
    release() {
      clearTimeout(timer);
      watchdog.kill('SIGKILL');
    },
  };
  return tree;
}

/** Windows has no groups or signals: taskkill walks the tree from a root that still runs. */
function windowsTree(root: number, isRunning: () => boolean): ProcessTree {
  return {
    survey: async () => Number(isRunning()),
    signal: () =>
      new Promise((resolve) =>
        execFile('taskkill', ['/pid', String(root), '/T', '/F'], { windowsHide: true }, () => resolve()),
      ),
    release: () => {},
  };
}

export function trackTree(root: number, stdin: Writable, isRunning: () => boolean): ProcessTree {
  return process.platform === 'win32' ? windowsTree(root, isRunning) : posixTree(root, stdin, isRunning);
}

/** Whether the whole tree ended in time. */
export async function endsWithin(tree: ProcessTree, ms: number): Promise<boolean> {
  const deadline = performance.now() + ms;
  for (let pause = POLL_MS; (await tree.survey()) > 0; pause *= 1.5) {
    if (performance.now() >= deadline) return false;
    await sleep(Math.min(pause, deadline - performance.now()));
  }
  return true;
}
