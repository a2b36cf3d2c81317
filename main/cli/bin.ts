#!/usr/bin/env node
import { join } from 'node:path';

// The status line runs after every message, so it skips loading the rest of the command line.
const isStatusLine = process.argv.length === 3 && process.argv[2] === 'statusline';
require(join(__dirname, '..', isStatusLine ? 'plugin/hooks/statusline.cjs' : 'main/cli.cjs'));
