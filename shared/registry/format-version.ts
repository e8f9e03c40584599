/** Why a file cannot be read, if a later procgate wrote it. Nothing else about such a file is worth saying. */
export function newerFormat(data: unknown, known: number): string | undefined {
  const version = (data as { version?: unknown } | null)?.version;
  if (typeof version !== 'number' || !Number.isInteger(version) || version <= known) return undefined;
  return `format ${version} needs a newer procgate, since this one reads format ${known}. Upgrade procgate.`;
}
