import { attempt, showToast } from '../store.ts';

/** For a menu item, which is gone before it could show a tick. */
export function copyText(text: Promise<string> | string, news: string): void {
  const copy = async (): Promise<void> => {
    await navigator.clipboard.writeText(await text);
    showToast({ text: news, isNews: true });
  };
  attempt(copy());
}
