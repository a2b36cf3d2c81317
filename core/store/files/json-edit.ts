import { applyEdits, modify, type ParseError, parse, printParseErrorCode } from 'jsonc-parser';
import { Failed } from '../../rules/failures/failed';
import { isObject, type Json } from '../../rules/values';

const BOM = '\uFEFF';

const withoutBom = (text: string): string => (text.startsWith(BOM) ? text.slice(1) : text);

/** Parses a file that a person edits. The error names the line. */
export function parseUserJson(path: string, source: string, { allowsComments = true } = {}): Json {
  const text = withoutBom(source);
  const errors: ParseError[] = [];
  const value: unknown = text.trim() ? parse(text, errors, { disallowComments: !allowsComments }) : {};
  const [error] = errors;
  if (error) {
    const before = text.slice(0, error.offset);
    const hasTrailingComma = /,\s*$/.test(before) && /^[}\]]/.test(text.slice(error.offset));
    const line = (hasTrailingComma ? before.trimEnd() : before).split('\n').length;
    const syntax = hasTrailingComma
      ? 'a trailing comma'
      : printParseErrorCode(error.error)
          .replace(/\B[A-Z]/g, ' $&')
          .toLowerCase();
    throw new Failed({ code: 'bad-json', path, syntax, line });
  }
  if (!isObject(value)) throw new Failed({ code: 'not-an-object', path });
  return value;
}

/** Sets one key, or removes it when the value is undefined. Line ends, indentation, a BOM and comments stay. */
export function editJson(source: string, keyPath: (string | number)[], value: unknown): string {
  const text = withoutBom(source).trim() ? withoutBom(source) : '{}\n';
  const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
  const formattingOptions = {
    insertSpaces: !indent.includes('\t'),
    tabSize: indent.length,
    eol: text.includes('\r\n') ? '\r\n' : '\n',
  };
  return (source.startsWith(BOM) ? BOM : '') + applyEdits(text, modify(text, keyPath, value, { formattingOptions }));
}
