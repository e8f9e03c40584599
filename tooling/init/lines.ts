/** A text with more lines at its end, in its own kind of line end. */
export function withLines(text: string, lines: string[]): string {
  const end = text.includes('\r\n') ? '\r\n' : '\n';
  return text + (text === '' || text.endsWith('\n') ? '' : end) + lines.map((line) => line + end).join('');
}
