/** Listing captures, querying one, and reading a frame. */
import * as z from 'zod';
import { evidenceOf } from '../../../shared/capture/record.ts';
import { clip, formatBytes, formatClock, oneLine } from '../../../shared/format.ts';
import { atPointer } from '../../../shared/json/pointer.ts';
import type { CaptureReader } from '../capture/reader.ts';
import { dataFolder } from '../data-folder.ts';
import { UsageError } from '../failure.ts';
import { describeRow } from '../view/describe-row.ts';
import { cellsOf } from '../view/row-cells.ts';
import { itemsOf, pageOfItems, pageOfText } from './pages.ts';
import type { Shelved } from './shelf.ts';
import { captureArgument, cursorArgument, READS, tool } from './tool.ts';

function captureLine({ name, header, server, bytes }: Shelved): string {
  const facts = header
    ? [server?.name ?? header.name, header.started, header.tap && "a host's traffic"]
    : ['unreadable'];
  return `${name}  ${oneLine([...facts, formatBytes(bytes)].filter(Boolean).join(', '), 300)}`;
}

export const listCaptures = tool(
  'list_captures',
  {
    title: 'List captures',
    description:
      'List the recordings that you may read, newest first: one for each run of a server in reach, and any that the user shared. A capture holds every frame, stderr line, launch and exit.',
    input: {
      server: z.string().optional().describe('Only the captures of this server.'),
      cursor: cursorArgument,
    },
    annotations: READS,
  },
  async ({ server, cursor }, { reach, shelf }) => {
    const owner = server ? reach.get(server) : undefined;
    const lines = shelf.all.filter((one) => !owner || one.server === owner).map(captureLine);
    const heading = `Each start of a server begins a capture. The user can open those in Tapline's window, from ${dataFolder('captures')}.`;
    return pageOfItems([heading], itemsOf('Captures', lines), cursor);
  },
);

function rowLine(reader: CaptureReader, row: number): string {
  const { first, last } = reader.timeline.rows;
  const frames = [...new Set([first.get(row), last.get(row)])].join(',');
  const cells = cellsOf(describeRow(reader, row)).map((cell) => cell.trim());
  return [`#${frames}`, ...cells.filter(Boolean)].join(' ');
}

export const queryCapture = tool(
  'query_capture',
  {
    title: 'Query a capture',
    description:
      "Show a capture's timeline, one line for each request with its reply, notification, stderr line or event. A line starts with the numbers of its first and last frames, for read_frame, and the seconds since the start.",
    input: {
      capture: captureArgument,
      filter: z
        .string()
        .optional()
        .describe(
          'Terms that must all match: a word or "some words" in a payload; method:NAME; tool:NAME; from:client or server; is:error, problem, ok, waiting, request, notification, stderr, noise, event or http; dur>100ms; size>10kb; -TERM for not.',
        ),
      newest_first: z.boolean().optional().describe('Start from the end of the capture.'),
      cursor: cursorArgument,
    },
    annotations: READS,
  },
  async ({ capture, filter = '', newest_first: isReversed, cursor }, { shelf, captures, signal }) =>
    captures.read(shelf.get(capture).file, signal, async (open) => {
      const { reader } = open;
      const rows = await open.matching(filter, signal);
      const total = rows.count;
      const at = (index: number): string => rowLine(reader, rows.at(isReversed ? total - 1 - index : index));
      const heading = [
        `Capture ${capture}. → is from the client, and ← from the server.`,
        reader.cutOff ? 'It is cut off in its last record. Everything before the cut is whole.' : '',
        total === 0 && filter ? 'Nothing matches. Try fewer terms.' : '',
      ];
      return pageOfItems(heading, { nouns: 'Rows', total, at }, cursor);
    }),
);

function partOf(reader: CaptureReader, frame: number, pointer: string): string {
  const { record, text } = reader.load(frame);
  if (!pointer && record.kind === 'event')
    return [text, ...evidenceOf(record).map((pair) => pair.join(': '))].join('\n');
  if (!pointer) return record.kind === 'frame' ? reader.message(frame).raw : text;
  if (record.kind !== 'frame') throw new UsageError(`Frame ${frame} is not JSON. Leave pointer out.`);
  const part = pointer.startsWith('/') ? atPointer(reader.message(frame), pointer) : undefined;
  if (part) return part.raw;
  throw new UsageError(
    `Frame ${frame} has nothing at ${clip(pointer, 200)}. Write a pointer such as /result/content/0, or leave it out.`,
  );
}

export const readFrame = tool(
  'read_frame',
  {
    title: 'Read a frame',
    description:
      'Read one frame, stderr line or event of a capture exactly as it was recorded, a page at a time, or only one part of its JSON.',
    input: {
      capture: captureArgument,
      frame: z.int().min(0).describe('A number that follows # in query_capture, or that another result gave.'),
      pointer: z.string().optional().describe('A JSON pointer to the part to read, such as /result/content/0/text.'),
      cursor: cursorArgument,
    },
    annotations: READS,
  },
  async ({ capture, frame, pointer = '', cursor }, { shelf, captures, signal }) =>
    captures.read(shelf.get(capture).file, signal, ({ reader }) => {
      if (frame >= reader.timeline.entries.count)
        throw new UsageError(`That capture has no frame ${frame}. query_capture gives the numbers.`);
      const { t, from, kind, masked, base64 } = reader.load(frame).record;
      const heading = [
        oneLine(`#${frame}: ${kind} from ${from} at ${formatClock(t)} s.`, 200),
        masked ? 'A secret in it is masked.' : '',
        base64 === undefined ? '' : 'It has bytes that are not UTF-8, which show as \ufffd.',
      ];
      return pageOfText(heading, partOf(reader, frame, pointer), cursor);
    }),
);
