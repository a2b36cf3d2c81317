// Vitest and tsx need native tools of their own, so the suite goes to Windows as one file for Node's test runner.
import { defineConfig } from 'vite';

export default defineConfig({
  logLevel: 'warn',
  ssr: { noExternal: true },
  resolve: { alias: { 'jsonc-parser': 'jsonc-parser/lib/esm/main.js' } },
  build: { ssr: 'e2e/windows/suite.ts', emptyOutDir: false },
});
