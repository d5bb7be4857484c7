import './theme.css';
import './ui/ui.css';
import { createRoot } from 'react-dom/client';
import { App } from './app.tsx';
import { keepPlaces } from './kept-places.ts';
import { connectStore } from './store.ts';

const root = createRoot(document.querySelector('#root')!);
void connectStore().then(() => {
  keepPlaces();
  root.render(<App />);
});
