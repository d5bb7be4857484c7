import { ensureBuilt } from './lib/project.js';

ensureBuilt();
