import './code-editor.css';
import { type ReactNode, useEffect, useEffectEvent, useRef, useState } from 'react';
import { loadMonaco } from './monaco-stages/load.ts';
import type * as Monaco from './monaco.ts';

export type Mark = Monaco.Mark;

interface CodeEditorProps {
  label: string;
  value: string;
  language: 'json' | 'plaintext';
  /** A JSON Schema to complete from. */
  schema?: string;
  /** Stretches to underline as errors. */
  marks?: Mark[];
  /** Without it the editor is read-only. */
  onChange?(value: string): void;
}

/** One Monaco instance serves every value that it is given. Until it has loaded, the text shows plain. */
export function CodeEditor({ label, value, language, schema, marks, onChange }: CodeEditorProps): ReactNode {
  const element = useRef<HTMLDivElement>(null);
  const [loaded, setLoaded] = useState<{ editor: Monaco.Editor; monaco: typeof Monaco }>();
  const readOnly = onChange === undefined;
  // What was typed comes back as `value` a moment later, by when more may have been typed.
  const echoes = useRef(new Set<string>());
  const changed = useEffectEvent((text: string) => {
    echoes.current.add(text);
    onChange?.(text);
  });

  useEffect(() => {
    let editor: Monaco.Editor | undefined;
    let isMounted = true;
    void loadMonaco().then((monaco) => {
      if (!isMounted || !element.current) return;
      editor = monaco.createEditor(element.current, label, readOnly);
      editor.onDidChangeModelContent(({ isFlush }) => !isFlush && changed(editor!.getValue()));
      setLoaded({ editor, monaco });
    });
    return () => {
      isMounted = false;
      editor?.dispose();
    };
  }, [label, readOnly]);
  useEffect(() => {
    if (!loaded?.editor.getModel()) return;
    loaded.monaco.setLanguage(loaded.editor, language);
    if (loaded.editor.getValue() === value) echoes.current.clear();
    else if (!echoes.current.has(value)) loaded.editor.setValue(value);
  }, [loaded, value, language]);
  useEffect(() => loaded?.monaco.setMarks(loaded.editor, marks ?? []), [loaded, marks]);

  useEffect(() => {
    const model = loaded?.editor.getModel();
    if (model && schema !== undefined)
      void import('./monaco-completion.ts').then(({ completeFrom }) => completeFrom(model, schema));
  }, [loaded, schema]);

  return (
    <div className="code-editor mono">
      <div ref={element} />
      {!loaded && <pre>{value.slice(0, 4000)}</pre>}
    </div>
  );
}
