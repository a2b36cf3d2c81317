/** Linux notification daemons read the body as markup. */
export function escapeBody(body: string, platform: NodeJS.Platform = process.platform): string {
  return platform === 'linux' ? body.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;') : body;
}
