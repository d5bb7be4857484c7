export const MODIFIER = navigator.userAgent.includes('Mac') ? '⌘' : 'Ctrl';

export function isShortcut(event: { key: string; ctrlKey: boolean; metaKey: boolean }, key: string): boolean {
  return (event.ctrlKey || event.metaKey) && event.key.toLowerCase() === key.toLowerCase();
}
