// The recall and search tools over MCP, for an agent that has no module.

import { once } from 'node:events';
import { fromJsonSchema, McpServer } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { type Searcher, unlessUnreadable } from '../../core/jobs/search/sessions';
import { answerTool } from '../../core/jobs/search/tools';
import { TOOLS, type ToolRequest } from '../../core/rules/for-model/tools';
import { isFromHere } from '../../core/store/files/process';
import { openRecords } from '../../core/store/sessions/records';
import { loadSettings } from '../../core/store/settings/load';
import { version } from '../../package.json';

/** MCP does not say which session is calling, but an agent's list, or its hooks, may name the one that its process runs. */
function parentSession(given: Searcher): Partial<ToolRequest> {
  for (const { profile, storage } of given.agents) {
    const running = unlessUnreadable(given, () =>
      storage.roots(given).flatMap((root) => storage.running?.(root) ?? []),
    );
    const session = running?.find(({ pid }) => pid === process.ppid);
    if (session) return { agent: profile.id, session_id: session.id, transcript_path: session.transcriptPath };
  }
  // A process that runs several sessions does not tell them apart.
  const open = [...(unlessUnreadable(given, () => openRecords(given.home, Date.now())) ?? [])];
  const [only, other] = open.filter(([, { pid, pidSpace }]) => pid === process.ppid && isFromHere(pidSpace));
  return only && !other ? { agent: only[1].agent, session_id: only[0], transcript_path: only[1].transcriptPath } : {};
}

function toolServer(started: Searcher, cwd: string): McpServer {
  const server = new McpServer({ name: 'tidemark', version });
  for (const { name: tool, description, inputSchema } of TOOLS) {
    const about = { description, inputSchema: fromJsonSchema(inputSchema), annotations: { readOnlyHint: true } };
    server.registerTool(tool, about, async (input) => {
      const given = { ...started, settings: loadSettings(started.home, started.env).values };
      const { text, images = [], isError } = await answerTool(given, { ...parentSession(given), tool, input, cwd });
      const pictures = images.map(({ mediaType, data }) => ({ type: 'image' as const, mimeType: mediaType, data }));
      return { content: [...(text ? [{ type: 'text' as const, text }] : []), ...pictures], isError };
    });
  }
  return server;
}

/** Serves the project at `cwd` until the client hangs up. */
export async function serveTools(given: Searcher, cwd: string): Promise<void> {
  const server = serveStdio(() => toolServer(given, cwd));
  await once(process.stdin, 'end');
  await server.close();
}
