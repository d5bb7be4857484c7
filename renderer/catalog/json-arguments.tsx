/** A tool's arguments as JSON, with what its schema says against them. */
import { type ReactNode, useMemo } from 'react';
import { escapeControls } from '../../shared/format.ts';
import { atPointer } from '../../shared/json/pointer.ts';
import { JsonSpan } from '../../shared/json/span.ts';
import type { Violation } from '../../shared/schema/validate.ts';
import { CodeEditor, type Mark } from '../ui/code-editor.tsx';

interface JsonArgumentsProps {
  text: string;
  schema?: string;
  violations?: Violation[];
  onChange(text: string): void;
}

export function JsonArguments({ text, schema, violations, onChange }: JsonArgumentsProps): ReactNode {
  const marks = useMemo(
    () =>
      violations?.flatMap(({ pointer, message }): Mark[] => {
        const span = atPointer(JsonSpan.of(text), pointer);
        return span ? [{ start: span.start, length: span.isContainer ? 1 : span.raw.length, message }] : [];
      }),
    [text, violations],
  );
  return (
    <>
      <CodeEditor
        label="Arguments as JSON"
        language="json"
        schema={schema}
        marks={marks}
        value={text}
        onChange={onChange}
      />
      {Boolean(violations?.length) && (
        <ul className="json-preview violations error small" aria-label="Against the schema" tabIndex={0}>
          {violations!.map(({ pointer, message }, index) => (
            <li key={index} className="prose">
              <code>{escapeControls(pointer)}</code> {escapeControls(message)}
            </li>
          ))}
        </ul>
      )}
    </>
  );
}
