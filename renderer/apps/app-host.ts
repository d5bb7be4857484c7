/** One app in its frame, from its first message to its teardown. Loaded on first use, with the bridge. */
import { AppBridge, getViewDisplayModes, type McpUiHostContext } from '@modelcontextprotocol/ext-apps/app-bridge';
import type { OpenedApp } from '../../shared/api/apps.ts';
import { SANDBOX_FLAGS, SANDBOX_PATH, SANDBOX_SCHEME } from '../../shared/apps/extension.ts';
import { appNote, noteOfReport } from '../../shared/apps/reports.ts';
import type { Note } from '../../shared/capture/view.ts';
import { api } from '../api.ts';
import { attempt } from '../store.ts';
import { answerRequests } from './app-requests.ts';
import type { AppStore } from './app-state.ts';
import { FrameTransport } from './frame-transport.ts';
import type { CallEnding } from './tool-call.ts';

const INITIALIZE_PATIENCE_MS = 4000;
const TEARDOWN_PATIENCE_MS = 1000;
const MAX_HEIGHT = 4000;
const MAX_NOTES = 20;
const CONTENT = { text: {}, image: {}, audio: {}, resource: {}, resourceLink: {} };
const DARK = matchMedia('(prefers-color-scheme: dark)');

const LEFT_PAGE = appNote(
  'error',
  'The app tried to leave its page, so Tapline closed it',
  'An app may not navigate or reload its own frame.',
  'Open links with ui/open-link.',
);

export class AppHost {
  private readonly frame = document.createElement('iframe');
  private readonly bridge: AppBridge;
  private readonly ended = new AbortController();
  private readonly initialized: Promise<unknown>;
  private hasLeftFullscreen = false;

  constructor(
    private readonly app: OpenedApp,
    private readonly stage: HTMLElement,
    private readonly store: AppStore,
  ) {
    const capabilities = {
      openLinks: {},
      serverTools: {},
      serverResources: {},
      logging: {},
      message: CONTENT,
      updateModelContext: { ...CONTENT, structuredContent: {} },
      sandbox: { permissions: {}, csp: app.domains },
    };
    const info = { name: 'tapline', title: 'Tapline', version: app.hostVersion };
    this.bridge = new AppBridge(null, info, capabilities, { hostContext: this.context() });
    this.initialized = new Promise((resolve) => this.bridge.addEventListener('initialized', resolve));
    store.setState({ policy: app.policy, notes: app.notes });
    answerRequests(this.bridge, app.id, store);
    this.followApp();
  }

  async start(args: Record<string, unknown>): Promise<void> {
    const { app, bridge, frame, store } = this;
    const flooded = (what: string): void =>
      this.stop(appNote('error', `The app sent ${what}, so Tapline closed it`, 'The timeline has what came before.'));
    await bridge.connect(
      new FrameTransport(frame, {
        record: (heading, json) => attempt(api.recordApp(app.id, heading, json)),
        report: (report) => this.note(noteOfReport(report)),
        flooded,
      }),
    );
    if (this.ended.signal.aborted) return;
    void this.initialized.then(() => bridge.sendToolInput({ arguments: args })).catch(() => {});
    frame.title = 'MCP App';
    frame.sandbox.value = SANDBOX_FLAGS;
    frame.referrerPolicy = 'no-referrer';
    frame.src = globalThis.tapline ? `${SANDBOX_SCHEME}://${app.id}/` : SANDBOX_PATH + app.id;
    frame.addEventListener('load', () => frame.addEventListener('load', () => this.stop(LEFT_PAGE)), { once: true });
    this.stage.append(frame);
    setTimeout(() => store.setState({ isSilent: true }), INITIALIZE_PATIENCE_MS);
  }

  /** The app hears of it after it has initialized and has its input. */
  endCall(ending: CallEnding): void {
    const { bridge } = this;
    const send = (): Promise<void> =>
      'result' in ending ? bridge.sendToolResult(ending.result) : bridge.sendToolCancelled(ending);
    // Sending fails only when the app has been closed.
    void this.initialized.then(send).catch(() => {});
  }

  leaveFullscreen(): void {
    this.hasLeftFullscreen = true;
    this.setFullscreen(false);
  }

  /** Gives the app a moment to finish, out of sight. */
  async close(): Promise<void> {
    const { frame, store } = this;
    const wasRunning = store.getState().phase === 'running';
    store.setState({ phase: 'closed' });
    if (wasRunning) {
      frame.hidden = true;
      // Unlike `append`, this keeps the page alive when the pane around it goes.
      if (frame.isConnected) document.body.moveBefore?.(frame, null);
      await this.bridge.teardownResource({}, { timeout: TEARDOWN_PATIENCE_MS }).catch(() => {});
    }
    this.stop();
  }

  private stop(why?: Note): void {
    if (this.ended.signal.aborted) return;
    this.ended.abort();
    if (why) this.note(why);
    this.frame.remove();
    void this.bridge.close();
    this.store.setState({ phase: 'closed', isFullscreen: false });
    attempt(api.closeApp(this.app.id));
  }

  private note(note: Note): void {
    const { notes } = this.store.getState();
    if (notes.some(({ title }) => title === note.title)) return;
    attempt(api.recordApp(this.app.id, `app: ${note.title}`, null));
    this.store.setState({ notes: [note, ...notes.slice(0, MAX_NOTES - 1)] });
  }

  private context(): McpUiHostContext {
    const { clientWidth: width, clientHeight: height } = this.stage;
    const { isFullscreen } = this.store.getState();
    const { locale, timeZone } = Intl.DateTimeFormat().resolvedOptions();
    return {
      toolInfo: { tool: JSON.parse(this.app.tool) },
      theme: DARK.matches ? 'dark' : 'light',
      displayMode: isFullscreen ? 'fullscreen' : 'inline',
      availableDisplayModes: ['inline', 'fullscreen'],
      containerDimensions: isFullscreen ? { width, height } : { width, maxHeight: MAX_HEIGHT },
      platform: globalThis.tapline ? 'desktop' : 'web',
      locale,
      timeZone,
    };
  }

  private readonly sendContext = (): void => {
    if (this.store.getState().phase === 'running') this.bridge.setHostContext(this.context());
  };

  private setFullscreen(isFullscreen: boolean): void {
    this.store.setState({ isFullscreen });
    requestAnimationFrame(this.sendContext);
  }

  private followApp(): void {
    const { bridge, store, ended } = this;
    const sizes = new ResizeObserver(this.sendContext);
    sizes.observe(this.stage);
    ended.signal.addEventListener('abort', () => sizes.disconnect());
    DARK.addEventListener('change', this.sendContext, { signal: ended.signal });
    bridge.addEventListener('initialized', () => {
      if (store.getState().phase !== 'loading') return;
      store.setState({ phase: 'running' });
      this.sendContext();
    });
    bridge.addEventListener('sizechange', ({ height }) => {
      if (height !== undefined) this.frame.style.height = `${Math.min(MAX_HEIGHT, Math.ceil(height))}px`;
    });
    bridge.addEventListener('requestteardown', () => {
      if (store.getState().phase !== 'closed') void this.close();
    });
    bridge.onrequestdisplaymode = async ({ mode }) => {
      const declared = getViewDisplayModes(JSON.parse(this.app.meta), bridge.getAppCapabilities());
      // Once the user has left it, an app cannot take the window again.
      if (mode !== 'pip' && declared?.includes(mode) !== false && !this.hasLeftFullscreen)
        this.setFullscreen(mode === 'fullscreen');
      return { mode: store.getState().isFullscreen ? 'fullscreen' : 'inline' };
    };
  }
}
