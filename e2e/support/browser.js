#!/usr/bin/env node
/** Stands in for a browser at an authorization server that approves at once: it only follows the redirects. */
await fetch(process.argv[2]);
