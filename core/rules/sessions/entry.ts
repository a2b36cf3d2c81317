export interface ToolCall {
  id: string;
  name: string;
  /** The file, command or query that it was about. */
  target?: string;
  editsFile: boolean;
  /** Of its text arguments, in characters. */
  inputLength: number;
}

export type InputSource = 'shell-output' | 'notification' | 'image' | 'skill' | 'attachment';

interface Context {
  /** The row's own id, which a fork copies. It changes if the row's words do. */
  rowId?: string;
  at?: number;
  cwd?: string;
  branch?: string;
}

/** What a row of the main conversation says, whichever agent wrote it. */
export type Entry = Context &
  (
    | { kind: 'prompt'; text: string }
    | { kind: 'reply'; replyId?: string; tokens?: number; text: string; calls: ToolCall[] }
    | { kind: 'tool-result'; callId: string; length: number }
    /** Something besides the user's words and tools' results that entered the context. An image's length is a rough equivalent. */
    | { kind: 'input'; source: InputSource; length: number }
    | { kind: 'start' }
    /** A compaction keeps some rows as they are: those listed, or all from the one whose id begins with `keptFrom`. */
    | { kind: 'boundary'; trigger?: string; keptRowIds: string[]; keptFrom?: string }
    /** Without text, the agent keeps its summary in a form that cannot be read. */
    | { kind: 'summary'; text?: string }
    | { kind: 'title'; text: string; isCustom: boolean }
  );
