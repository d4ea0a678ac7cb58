import { screen, type BrowserWindow, type Rectangle } from 'electron';
import * as z from 'zod';
import { readTextIfAny, writeWhole } from '../worker/core/files.ts';
import type { Log } from '../worker/core/log.ts';

const placeSchema = z.object({
  bounds: z.object({ x: z.int(), y: z.int(), width: z.int().positive(), height: z.int().positive() }),
  maximized: z.boolean(),
});

interface Place {
  bounds: Partial<Rectangle>;
  maximized: boolean;
}

const FIRST_PLACE: Place = { bounds: { width: 1200, height: 780 }, maximized: false };

/** Where the window was last, moved onto a screen that is still there. */
export function readPlace(path: string, log: Log): Place {
  try {
    const text = readTextIfAny(path);
    if (text === undefined) return FIRST_PLACE;
    const { bounds, maximized } = placeSchema.parse(JSON.parse(text));
    return { bounds: within(bounds, screen.getDisplayMatching(bounds).workArea), maximized };
  } catch (error) {
    log.bug(error);
    return FIRST_PLACE;
  }
}

export function writePlace(path: string, window: BrowserWindow, log: Log): void {
  try {
    writeWhole(path, JSON.stringify({ bounds: window.getNormalBounds(), maximized: window.isMaximized() }));
  } catch (error) {
    // A full disk must not keep the window from closing.
    log.bug(error);
  }
}

function within(bounds: Rectangle, area: Rectangle): Rectangle {
  const width = Math.min(bounds.width, area.width);
  const height = Math.min(bounds.height, area.height);
  return {
    width,
    height,
    x: Math.max(area.x, Math.min(bounds.x, area.x + area.width - width)),
    y: Math.max(area.y, Math.min(bounds.y, area.y + area.height - height)),
  };
}
