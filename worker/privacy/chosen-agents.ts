import type { Core } from '../core/core.ts';
import type { Db } from '../db/db.ts';
import { setCapturePaused } from './pauses.ts';

/** Whether the user has ever connected this agent, or imported its history. */
export function isChosen(db: Db, agent: string): boolean {
  return Boolean(db.value('SELECT 1 FROM chosen_agents WHERE agent = ?', agent));
}

export function chooseAgent(core: Core, agent: string): void {
  core.db.sql('INSERT OR IGNORE INTO chosen_agents VALUES (?, NULL)').run(agent);
  core.changed('settings');
}

/** From Disconnect until the next Connect, nothing of the agent is captured, and its hooks are told nothing. */
export function setConnected(core: Core, agent: string, connected: boolean): void {
  core.db.transaction(() => {
    setCapturePaused(core, !connected, agent);
    if (connected) core.db.sql('INSERT OR REPLACE INTO chosen_agents VALUES (?, ?)').run(agent, core.clock.now());
  });
  core.changed('settings');
}

/** When Cairn last connected the agent. */
export function connectedAt(db: Db, agent: string): number | undefined {
  return db.value<number | null>('SELECT connected_at FROM chosen_agents WHERE agent = ?', agent) ?? undefined;
}
