// Builds what must start fast or stand alone. Each entry becomes one file that needs only Node.
import { chmodSync, cpSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { build } from 'vite';
import { hooksManifest } from '../core/agents/claude-code/manifest';
import manifest from '../package.json';

// CommonJS, because Node's ES module loader adds about a quarter to a hook's run time.
const BUNDLES: Record<string, string> = {
  'out/bin/tidemark.cjs': 'main/cli/bin.ts',
  'out/plugin/hooks/event.cjs': 'hooks/claude-code/event.ts',
  'out/plugin/hooks/follow-up.cjs': 'hooks/claude-code/follow-up.ts',
};

function writeJson(path: string, value: unknown): void {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, `${JSON.stringify(value, null, 2)}\n`);
}

rmSync('out/plugin', { recursive: true, force: true });
for (const [file, entry] of Object.entries(BUNDLES)) {
  await build({
    configFile: false,
    logLevel: 'warn',
    ssr: { noExternal: true },
    resolve: { alias: { 'jsonc-parser': 'jsonc-parser/lib/esm/main.js' } },
    build: {
      ssr: entry,
      target: 'node20',
      outDir: dirname(file),
      emptyOutDir: false,
      rolldownOptions: {
        output: { format: file.endsWith('.cjs') ? 'cjs' : 'es', entryFileNames: basename(file), codeSplitting: false },
      },
    },
  });
}
chmodSync('out/bin/tidemark.cjs', 0o755);

const { name, version, description, license } = manifest;
writeJson('out/plugin/.claude-plugin/plugin.json', {
  name,
  version,
  description,
  license,
  author: { name: 'Tidemark' },
});
writeJson('out/plugin/hooks/hooks.json', hooksManifest(['node']));
cpSync('LICENSE', 'out/plugin/LICENSE');
