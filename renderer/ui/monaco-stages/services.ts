import 'monaco-editor/editor/standalone/browser/standaloneServices.js';
