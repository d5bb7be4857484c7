/** Reads a `ui://` resource, and says why when it is no app. */
import { APP_MIME_TYPE, MAX_APP_LENGTH } from '../../../shared/apps/extension.ts';
import { appNote } from '../../../shared/apps/reports.ts';
import type { Note } from '../../../shared/capture/view.ts';
import { clip, formatBytes } from '../../../shared/format.ts';
import { describeError } from '../../../shared/protocol/message.ts';
import { Call } from '../client/call.ts';
import type { Connection } from '../client/connection.ts';

/** `meta` is its `_meta.ui`, as JSON text. */
type AppResource = { html: string; meta?: string } | { problem: Note };

const problem = (title: string, text: string, fix: string): AppResource => ({
  problem: appNote('error', title, clip(text, 1000), fix),
});

export async function readAppResource(connection: Connection, uri: string): Promise<AppResource> {
  if (!uri.startsWith('ui://'))
    return problem(
      "The app's address is not a ui:// URI",
      `The tool names ${uri}.`,
      'Serve the page as a ui:// resource, and name that in _meta.ui.resourceUri.',
    );
  const reply = await new Call(connection, 'resources/read', JSON.stringify({ uri }), {}).run();
  const contents = reply.failed ? [] : (reply.value().get('contents')?.items ?? []);
  const item = contents.find((one) => one.get('uri')?.string === uri) ?? contents[0];
  const body = [item?.get('text'), item?.get('blob')].find((one) => one?.type === 'string');
  if (!item || !body)
    return problem(
      "The app's resource is missing",
      `Reading ${uri} gave ${reply.failed ? describeError(reply.body) : 'neither text nor a blob'}.`,
      'Register a resource at exactly the URI that the tool names, with the page as its text.',
    );
  const mimeType = item.get('mimeType')?.string;
  if (mimeType?.replaceAll(/[\s"]/g, '').toLowerCase() !== APP_MIME_TYPE)
    return problem(
      "The app's resource has the wrong MIME type",
      `${uri} has ${mimeType ?? 'none'}, so a host would not show it.`,
      `Set mimeType to "${APP_MIME_TYPE}" in the contents that resources/read returns.`,
    );
  if (body.raw.length > MAX_APP_LENGTH)
    return problem(
      "The app's page is too large",
      `It has ${formatBytes(body.raw.length)}, and Tapline shows up to ${formatBytes(MAX_APP_LENGTH)}.`,
      'Load its large parts from an origin in _meta.ui.csp.resourceDomains.',
    );
  const html = item.get('text')?.string ?? Buffer.from(body.string!, 'base64').toString();
  return { html, meta: item.get('_meta')?.get('ui')?.raw };
}
