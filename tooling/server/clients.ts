// The Designer's page imports this file too, so it uses nothing of Node's.

export const DEFAULT_PORT = '8787';

export type Connection = { url: string } | { command: string; args: string[] };

export interface ClientSettings {
  client: string;
  file: string;
  /** JSON, or else the text of another format. */
  settings: object | string;
  /** Does the same from a terminal. */
  command?: string;
}

/** What to paste into each common MCP client that can connect in this way. */
export function clientSettings(project: string, connection: Connection): ClientSettings[] {
  const name = project.replace(/[^\w-]+/g, '-');
  const isHttp = 'url' in connection;
  const [plain, typed] = [{ [name]: connection }, { [name]: { type: isHttp ? 'http' : 'stdio', ...connection } }];
  const toml = Object.entries(connection).map(([key, value]) => `${key} = ${JSON.stringify(value)}`);
  const command = isHttp ? `claude mcp add --transport http ${name} ${connection.url}` : undefined;
  return [
    { client: 'Claude Code', file: '.mcp.json', settings: { mcpServers: typed }, command },
    { client: 'VS Code', file: '.vscode/mcp.json', settings: { servers: typed } },
    { client: 'Cursor', file: '.cursor/mcp.json', settings: { mcpServers: plain } },
    { client: 'Codex', file: '~/.codex/config.toml', settings: [`[mcp_servers.${name}]`, ...toml].join('\n') },
    ...(isHttp
      ? []
      : [{ client: 'Claude Desktop', file: 'claude_desktop_config.json', settings: { mcpServers: plain } }]),
  ];
}
