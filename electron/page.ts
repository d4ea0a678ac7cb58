import { app, protocol, session, shell } from 'electron';
import { readFile } from 'node:fs/promises';
import { extname, join } from 'node:path';
import { hostRequests } from '../worker/contract/host.ts';
import { hasCode } from '../worker/core/files.ts';

/** A scheme of our own, since a page on file:// may read any other file. */
const SCHEME = 'cairn';
const ORIGIN = `${SCHEME}://app/`;
export const PAGE_URL = `${ORIGIN}index.html`;

const POLICY =
  "default-src 'none'; script-src 'self'; style-src 'self'; font-src 'self'; " +
  "base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

const CONTENT_TYPES: Record<string, string> = {
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript',
  '.css': 'text/css',
  '.svg': 'image/svg+xml',
  '.png': 'image/png',
  '.woff2': 'font/woff2',
};

export function isOurs(url: string): boolean {
  return url.startsWith(ORIGIN);
}

/** Before the app is ready: no page navigates, or opens or embeds another. Web links go to the browser. */
export function confinePages(): void {
  protocol.registerSchemesAsPrivileged([
    { scheme: SCHEME, privileges: { standard: true, secure: true, codeCache: true } },
  ]);
  app.on('web-contents-created', (_, contents) => {
    contents.on('will-frame-navigate', (event) => event.preventDefault());
    contents.on('will-attach-webview', (event) => event.preventDefault());
    contents.setWindowOpenHandler(({ url }) => {
      if (hostRequests['host.openLink'].args.safeParse({ url }).success) void shell.openExternal(url);
      return { action: 'deny' };
    });
  });
}

/** Once it is ready: the window gets its own files, and no network or permission. */
export function servePage(): void {
  const { defaultSession } = session;
  defaultSession.setPermissionCheckHandler(() => false);
  defaultSession.setPermissionRequestHandler((_contents, _permission, answer) => answer(false));
  defaultSession.on('will-download', (event) => event.preventDefault());
  // Chromium would fetch its dictionaries from Google.
  defaultSession.setSpellCheckerEnabled(false);
  defaultSession.setSpellCheckerLanguages([]);
  defaultSession.webRequest.onBeforeRequest(({ url }, answer) =>
    answer({ cancel: !isOurs(url) && !url.startsWith('devtools://') }),
  );

  protocol.handle(SCHEME, async ({ url }) => {
    // Parsing has resolved every `..`, and nothing is percent-decoded afterwards, so the path stays in the folder.
    const { pathname } = new URL(url);
    const headers = {
      'content-type': CONTENT_TYPES[extname(pathname)] ?? 'application/octet-stream',
      'content-security-policy': POLICY,
    };
    try {
      return new Response(await readFile(join(import.meta.dirname, 'renderer', pathname)), { headers });
    } catch (error) {
      if (hasCode(error, 'ENOENT', 'EISDIR')) return new Response(null, { status: 404 });
      throw error;
    }
  });
}
