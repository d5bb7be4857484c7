import './theme.css';
import './ui/ui.css';
import { createRoot } from 'react-dom/client';
import { App } from './app.tsx';
import { connectStore } from './store.ts';

const root = createRoot(document.querySelector('#root')!);
void connectStore().then(() => root.render(<App />));
