// Draws the icons under electron/. Run it in Electron: `npx electron scripts/draw-icons.ts`.
import { app, BrowserWindow } from 'electron';
import { writeFileSync } from 'node:fs';
import { TRAY_ICONS, type TrayIcon } from '../electron/icons.ts';

/** From the ground up, on a grid of 32. */
const STONES = [
  'M3.4 26.2c0-2.7 4.5-4.1 12-4.1 8 0 13.2 1.2 13.2 4.1 0 2.6-4.1 3.8-12.6 3.8S3.4 28.9 3.4 26.2Z',
  'M7.3 18.3c-.2-2.5 3.5-4 9.3-4.4 5.5-.3 9.1.7 9.2 3.1.1 2.5-3.2 3.8-9.2 3.9-5.9.1-9.1-.3-9.3-2.6Z',
  'M8.9 9.7c.2-1.8 2.8-2.4 6.4-2.1 3.9.3 6.3 1.2 6.2 2.9-.1 1.6-2.7 2.2-6.5 2.3-3.9 0-6.3-1.2-6.1-3.1Z',
  'M12.7 4.5c-.1-1.5 1.5-2.6 3.6-2.7 2-.1 3.4.9 3.4 2.4 0 1.6-1.4 2.3-3.5 2.3-2 0-3.4-.6-3.5-2Z',
];

const BADGES: Record<TrayIcon, { colour: string; mark: string } | null> = {
  idle: null,
  working: { colour: '#2f9e6e', mark: 'M22.5 21v7l5.5-3.5Z' },
  paused: { colour: '#d98c10', mark: 'M21.5 21h2.2v7h-2.2ZM25.3 21h2.2v7h-2.2Z' },
  failing: { colour: '#e0453a', mark: 'M23.3 20h2.4v5.5h-2.4ZM23.3 26.8h2.4v2.3h-2.4Z' },
};

const svg = (content: string): string => `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 32 32">${content}</svg>`;
const stones = (...fills: string[]): string =>
  STONES.map((d, at) => `<path d="${d}" fill="${fills[at] ?? fills[0]}"/>`).join('');

const appIcon = svg(
  '<linearGradient id="sky" x2="0" y2="1"><stop stop-color="#35625a"/><stop offset="1" stop-color="#17302e"/></linearGradient>' +
    '<rect x="2.5" y="2.5" width="27" height="27" rx="6.2" fill="url(#sky)"/>' +
    `<g transform="translate(5.6 5.5) scale(.65)">${stones('#c4bfb2', '#dcd7ca', '#f3efe5', '#f0b45a')}</g>`,
);

function trayIcon(icon: TrayIcon, template: boolean): string {
  const badge = BADGES[icon];
  const body = stones(template ? '#000' : '#8d9994');
  if (!badge) return svg(body);
  const disc = (radius: number): string => `<circle cx="24.5" cy="24.5" r="${radius}"`;
  const mask = (id: string, cut: string): string =>
    `<mask id="${id}"><path d="M0 0h32v32H0Z" fill="#fff"/>${cut}</mask>`;
  const mark = template
    ? `${mask('mark', `<path d="${badge.mark}"/>`)}${disc(7.5)} mask="url(#mark)"/>`
    : `${disc(7.5)} fill="${badge.colour}"/><path d="${badge.mark}" fill="#fff"/>`;
  return svg(`${mask('gap', `${disc(9)}/>`)}<g mask="url(#gap)">${body}</g>${mark}`);
}

async function draw(window: BrowserWindow, name: string, picture: string, size: number): Promise<void> {
  const png: string = await window.webContents.executeJavaScript(`(async () => {
    const image = Object.assign(new Image(), { src: ${JSON.stringify(`data:image/svg+xml,${encodeURIComponent(picture)}`)} });
    await image.decode();
    const canvas = Object.assign(document.createElement('canvas'), { width: ${size}, height: ${size} });
    canvas.getContext('2d').drawImage(image, 0, 0, ${size}, ${size});
    return canvas.toDataURL().split(',')[1];
  })()`);
  writeFileSync(`electron/${name}.png`, png, 'base64');
}

void app.whenReady().then(async () => {
  const window = new BrowserWindow({ show: false });
  await window.loadURL('about:blank');
  await draw(window, 'icons/app', appIcon, 256);
  await draw(window, 'packaging/icon', appIcon, 1024);
  for (const icon of TRAY_ICONS) {
    await draw(window, `icons/${icon}`, trayIcon(icon, false), 32);
    await draw(window, `icons/${icon}Template`, trayIcon(icon, true), 16);
    await draw(window, `icons/${icon}Template@2x`, trayIcon(icon, true), 32);
  }
  app.quit();
});
