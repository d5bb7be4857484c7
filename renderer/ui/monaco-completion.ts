/** Completes JSON from a schema. A remote `$ref` is never fetched, since the service is given no way to. */
import { type editor, languages } from 'monaco-editor/editor.js';
import { type CompletionItem, getLanguageService, type JSONSchema, TextDocument } from 'vscode-json-languageservice';

const schemas = new WeakMap<editor.ITextModel, string>();
const service = getLanguageService({});

function suggestionOf({ label, documentation, filterText, textEdit }: CompletionItem): languages.CompletionItem[] {
  if (!textEdit || !('range' in textEdit)) return [];
  const { start, end } = textEdit.range;
  return [
    {
      label,
      filterText,
      documentation: typeof documentation === 'string' ? documentation : documentation?.value,
      kind: languages.CompletionItemKind.Property,
      insertText: textEdit.newText,
      insertTextRules: languages.CompletionItemInsertTextRule.InsertAsSnippet,
      range: {
        startLineNumber: start.line + 1,
        startColumn: start.character + 1,
        endLineNumber: end.line + 1,
        endColumn: end.character + 1,
      },
    },
  ];
}

languages.registerCompletionItemProvider('json', {
  triggerCharacters: ['"', ':'],
  async provideCompletionItems(model, { lineNumber, column }) {
    const schema = JSON.parse(schemas.get(model) ?? '{}') as JSONSchema;
    service.configure({ schemas: [{ uri: 'tapline://schema', fileMatch: ['*'], schema }] });
    const document = TextDocument.create('tapline://value.json', 'json', 0, model.getValue());
    const found = await service.doComplete(
      document,
      { line: lineNumber - 1, character: column - 1 },
      service.parseJSONDocument(document),
    );
    return { suggestions: found?.items.flatMap(suggestionOf) ?? [] };
  },
});

export function completeFrom(model: editor.ITextModel, schema: string): void {
  schemas.set(model, schema);
}
