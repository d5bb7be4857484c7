/** Every command of the window. The menus, the palette, the keys and their list all come from here. */

export interface Shortcut {
  label: string;
  /** In a menu's title case. */
  menu: string;
  /** An Electron accelerator. */
  keys?: string;
  /** Set where a browser keeps `keys` for itself: the key to press there, with other modifiers. */
  browserKey?: string;
}

const command = (label: string, menu: string, keys?: string, browserKey?: string): Shortcut => ({
  label,
  menu,
  keys: keys?.replace('Mod', 'CmdOrCtrl'),
  browserKey,
});

const tab = (name: string, key: string): Shortcut =>
  command(`Go to ${name.toLowerCase()}`, name, `Mod+${key}`, key.at(-1));

export const TAB_COMMANDS = {
  timeline: tab('Timeline', '1'),
  tools: tab('Tools', '2'),
  resources: tab('Resources', '3'),
  prompts: tab('Prompts', '4'),
  check: tab('Check', '5'),
  replay: tab('Replay', '6'),
  stats: tab('Statistics', '7'),
  compose: tab('Compose', '8'),
  probe: tab('Probe', '9'),
  load: tab('Load', 'Shift+L'),
  agent: tab('Agent', 'Shift+G'),
  host: tab('Host', 'Shift+H'),
};

/** The main process carries these out. A browser has its own. */
export const DESKTOP_COMMANDS = {
  zoomIn: command('Zoom in', 'Zoom In', 'Mod+='),
  zoomOut: command('Zoom out', 'Zoom Out', 'Mod+-'),
  zoomReset: command('Reset the zoom', 'Actual Size', 'Mod+0'),
  systemTheme: command("Use the system's theme", 'System'),
  lightTheme: command('Use the light theme', 'Light'),
  darkTheme: command('Use the dark theme', 'Dark'),
  showFolder: command('Show the captures folder', 'Show Captures Folder'),
};

export const COMMAND_GROUPS = {
  Servers: {
    start: command('Start or restart the server', 'Start or Restart', 'Mod+R', 'R'),
    stop: command('Stop the server', 'Stop', 'Mod+.', 'S'),
    runSaved: command('Run the saved calls', 'Run Saved Calls', 'Mod+Shift+R', 'V'),
    edit: command('Edit the server', 'Edit…'),
    watch: command("Watch the server's files", 'Watch Files…'),
    copyForHost: command('Copy the server for a host', 'Copy for a Host…'),
    remove: command('Remove the server', 'Remove'),
    nextServer: command('Next server', 'Next Server', 'Ctrl+Tab', 'J'),
    previousServer: command('Previous server', 'Previous Server', 'Ctrl+Shift+Tab', 'K'),
    add: command('Add a server', 'Add Server', 'Mod+N', 'D'),
    import: command('Import servers', 'Import Servers…', 'Mod+I', 'M'),
    demo: command('Try the demo server', 'Try the Demo Server'),
    tapHost: command('Tap a server of a host', 'Tap a Server of a Host…'),
    tapUrl: command('Tap a URL', 'Tap a URL…'),
  },
  Window: {
    palette: command('Command palette', 'Command Palette…', 'Mod+K'),
    filter: command('Go to the filter', 'Filter', 'Mod+F', 'Y'),
    undo: command('Undo the last action', 'Undo Last Action', 'Mod+U', 'U'),
    ...DESKTOP_COMMANDS,
    install: command('Install the tapline command', 'Install the tapline Command'),
    shortcuts: command('Keyboard shortcuts', 'Keyboard Shortcuts', 'Mod+/'),
    about: command('About Tapline', 'About Tapline'),
  },
  Captures: {
    open: command('Open a capture', 'Open Capture or Log…', 'Mod+O', 'O'),
    search: command('Search all captures', 'Search Captures…', 'Mod+Shift+F', 'Q'),
    export: command('Export the capture', 'Export Capture…', 'Mod+E', 'E'),
    rename: command('Rename the capture', 'Rename Capture…'),
    trim: command('Trim the capture', 'Trim Capture…'),
    mock: command('Serve the capture as a mock', 'Serve Capture as a Mock…'),
    delete: command('Delete the capture', 'Delete Capture'),
    cleanUp: command('Clean up captures', 'Clean Up Captures…'),
    trash: command('Open the trash', 'Trash…'),
  },
  Views: TAB_COMMANDS,
};

const { Servers, Captures, Views, Window } = COMMAND_GROUPS;
export const COMMANDS = { ...Servers, ...Captures, ...Views, ...Window };

export type CommandId = keyof typeof COMMANDS;
export type DesktopCommandId = keyof typeof DESKTOP_COMMANDS;

export const idsOf = <Id extends string>(commands: Record<Id, Shortcut>): Id[] => Object.keys(commands) as Id[];
