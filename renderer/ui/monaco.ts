/** Monaco with only the features that Tapline uses. It is loaded on first use. */
import 'monaco-editor/features/bracketMatching/register.js';
import 'monaco-editor/features/clipboard/register.js';
import 'monaco-editor/features/codicon/register.js';
import 'monaco-editor/features/find/register.js';
import 'monaco-editor/editor/contrib/suggest/browser/suggestController.js';
import 'monaco-editor/features/toggleTabFocusMode/register.js';
import 'monaco-editor/features/wordOperations/register.js';
import { editor, KeyCode, KeyMod, languages, MarkerSeverity, Range } from 'monaco-editor/editor.js';
import EditorWorker from 'monaco-editor/editor/editor.worker.js?worker';

globalThis.MonacoEnvironment = { getWorker: () => new EditorWorker() };

// Monaco's own JSON mode brings every editor feature with it, which would stall the window as it loads.
languages.register({ id: 'json' });
languages.setLanguageConfiguration('json', {
  brackets: [
    ['{', '}'],
    ['[', ']'],
  ],
  autoClosingPairs: [
    { open: '{', close: '}' },
    { open: '[', close: ']' },
    { open: '"', close: '"', notIn: ['string'] },
  ],
});
languages.setMonarchTokensProvider('json', {
  tokenizer: {
    root: [
      [/"(?:[^"\\]|\\.)*"(?=\s*:)/, 'key'],
      [/"(?:[^"\\]|\\.)*"?/, 'string'],
      [/[-\d][-+.\deE]*|true|false|null/, 'number'],
    ],
  },
});

const dark = matchMedia('(prefers-color-scheme: dark)');

/** Monaco cannot read CSS variables, so the theme's colours are resolved for it. */
function applyTheme(): void {
  const probe = document.body.appendChild(document.createElement('i'));
  const colour = (name: string): string => {
    probe.style.color = `var(--${name})`;
    return getComputedStyle(probe)
      .color.match(/\d+/g)!
      .map((part) => Number(part).toString(16).padStart(2, '0'))
      .join('');
  };
  const tokens = { '': 'text', 'key.json': 'accent', 'string.json': 'string', 'number.json': 'number' };
  editor.defineTheme('tapline', {
    base: dark.matches ? 'vs-dark' : 'vs',
    inherit: true,
    rules: Object.entries(tokens).map(([token, name]) => ({ token, foreground: colour(name) })),
    colors: {
      'editor.background': `#${colour('bg')}`,
      'editor.foreground': `#${colour('text')}`,
      focusBorder: '#00000000',
    },
  });
  editor.setTheme('tapline');
  probe.remove();
}

applyTheme();
dark.addEventListener('change', applyTheme);
// Ctrl+K is the command palette, even in an editor.
editor.addKeybindingRule({ keybinding: KeyMod.CtrlCmd | KeyCode.KeyK, command: null });

export type Editor = editor.IStandaloneCodeEditor;

export function createEditor(element: HTMLElement, label: string, readOnly: boolean): Editor {
  return editor.create(element, {
    ariaLabel: label,
    readOnly,
    automaticLayout: true,
    autoSurround: 'never',
    fontFamily: getComputedStyle(element).fontFamily,
    fontSize: 12,
    lineHeight: 19,
    lineNumbers: 'off',
    lineDecorationsWidth: 14,
    folding: false,
    minimap: { enabled: false },
    overviewRulerLanes: 0,
    padding: { top: 8, bottom: 8 },
    renderControlCharacters: true,
    renderLineHighlight: 'none',
    renderValidationDecorations: readOnly ? 'off' : 'on',
    bracketPairColorization: { enabled: false },
    scrollBeyondLastLine: false,
    scrollbar: { verticalScrollbarSize: 8, useShadows: false },
    stopRenderingLineAfter: -1,
    tabFocusMode: true,
    tabSize: 2,
    unusualLineTerminators: 'off',
    fixedOverflowWidgets: true,
    quickSuggestions: { other: true, strings: true },
    wordBasedSuggestions: 'off',
    wordWrap: 'on',
    wrappingIndent: 'none',
  });
}

export function setLanguage(instance: Editor, language: string): void {
  editor.setModelLanguage(instance.getModel()!, language);
}

export interface Mark {
  start: number;
  length: number;
  message: string;
}

export function setMarks(instance: Editor, marks: Mark[]): void {
  const model = instance.getModel();
  if (!model) return;
  const markers = marks.map(({ start, length, message }) =>
    Object.assign(Range.fromPositions(model.getPositionAt(start), model.getPositionAt(start + length)), {
      message,
      severity: MarkerSeverity.Error,
    }),
  );
  editor.setModelMarkers(model, 'schema', markers);
}
