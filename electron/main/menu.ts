/** The menu bar. The page sees a key first, and a menu gets only those that it leaves, so none runs twice. */
import { app, Menu, type MenuItemConstructorOptions as Item, nativeTheme } from 'electron';
import { type CommandId, COMMANDS, DESKTOP_COMMANDS, idsOf, TAB_COMMANDS } from '../../shared/shortcuts.ts';
import type { DesktopCommands } from './desktop-commands.ts';

const IS_MAC = process.platform === 'darwin';
const LINE: Item = { type: 'separator' };

type Section = (CommandId | Item)[];

const roles = (...names: Item['role'][]): Item[] => names.map((role) => ({ role }));

export function installMenu(desktop: DesktopCommands, tellPage: (id: CommandId) => void): void {
  const own: Partial<Record<CommandId, () => void>> = desktop;
  const item = (id: CommandId): Item => ({
    id,
    label: COMMANDS[id].menu,
    accelerator: COMMANDS[id].keys,
    enabled: id in own,
    click: own[id] ?? (() => tellPage(id)),
  });
  const menu = (label: string, ...sections: Section[]): Item => ({
    label,
    submenu: sections
      .filter((section) => section.length > 0)
      .flatMap((section) => [LINE, ...section.map((one) => (typeof one === 'string' ? item(one) : one))])
      .slice(1),
  });
  const themes = (['system', 'light', 'dark'] as const).map((theme): Item => ({
    ...item(`${theme}Theme`),
    type: 'radio',
    checked: nativeTheme.themeSource === theme,
  }));
  const menus: Item[] = [
    ...(IS_MAC ? roles('appMenu') : []),
    menu(
      '&File',
      ['add', 'import', 'tapHost', 'tapUrl'],
      ['open', 'search', 'showFolder'],
      ['rename', 'trim', 'export', 'mock'],
      ['delete', 'cleanUp', 'trash'],
      ['install'],
      roles(IS_MAC ? 'close' : 'quit'),
    ),
    menu('&Edit', [...roles('undo', 'redo'), 'undo'], roles('cut', 'copy', 'paste', 'selectAll'), ['filter']),
    menu(
      '&View',
      ['palette'],
      idsOf(TAB_COMMANDS),
      ['zoomIn', 'zoomOut', 'zoomReset', menu('Theme', themes)],
      roles('togglefullscreen'),
      app.isPackaged ? [] : roles('toggleDevTools'),
    ),
    menu(
      '&Server',
      ['start', 'stop', 'runSaved'],
      ['edit', 'watch', 'copyForHost', 'remove'],
      ['nextServer', 'previousServer'],
    ),
    IS_MAC ? { role: 'windowMenu' } : menu('&Window', roles('minimize', 'close')),
    { ...menu('&Help', ['shortcuts', 'demo'], IS_MAC ? [] : ['about']), role: 'help' },
  ];
  Menu.setApplicationMenu(Menu.buildFromTemplate(menus));
}

export function enableInMenu(ids: unknown[]): void {
  for (const id of idsOf(COMMANDS)) {
    const item = Menu.getApplicationMenu()?.getMenuItemById(id);
    if (item) item.enabled = id in DESKTOP_COMMANDS || ids.includes(id);
  }
}
