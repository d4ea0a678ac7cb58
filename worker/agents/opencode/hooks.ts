import type { Hooks } from '../kit/agent.ts';
import { beforeOf, eventOf } from '../kit/hook-format.ts';
import { resultOf, useOf } from './calls.ts';

/** The payloads are made by plugin/opencode/cairn.js. */
export const hooks: Hooks = {
  read(payload) {
    const event = eventOf(payload, { agent: 'opencode', useOf, resultOf });
    return event && { event, before: beforeOf(event), source: 'opencode.db', reply: (text) => ({ text }) };
  },
};
