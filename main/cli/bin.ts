#!/usr/bin/env node
import { join } from 'node:path';

require(join(__dirname, '..', 'main', 'cli.cjs'));
