import { addSample } from './agents/claude/sample.ts';
import { pluginHandlers } from './agents/connections.ts';
import type { Handlers } from './contract/requests.ts';
import type { Core } from './core/core.ts';
import type { Forgetting } from './erase/forget.ts';
import { admitProject, projectMerger, renameProject } from './filing/projects.ts';
import { startFollowing } from './history/choosing.ts';
import { heldTurnHandlers } from './import/held-turns.ts';
import type { createImports } from './import/imports.ts';
import { dismissJobs, processLocally, resumeJobs, retryJobs, stopJobs } from './jobs/control.ts';
import { addMemory, editMemory } from './memory/edit.ts';
import { deleteMemory, keepMemory, pinMemory, setRetired } from './memory/standing.ts';
import { estimateDistilling, startDistilling } from './pipeline/distil.ts';
import { setCapturePaused } from './privacy/pauses.ts';
import { projectCalled, projectsCalled } from './projects/projects.ts';
import type { Recall } from './recall/recall.ts';
import type { Runner } from './runner/runner.ts';
import type { ObserverTest } from './runner/try-observer.ts';
import type { Search } from './search/search.ts';
import { usageReport } from './usage/report.ts';
import { conversationDetail, listCalls, listConversations, listTurns } from './views/conversations.ts';
import { messageDetail } from './views/evidence.ts';
import { listExclusions } from './views/exclusions.ts';
import { findNodes, graphAround } from './views/graph.ts';
import { failureGroups, listJobs } from './views/jobs.ts';
import { listMemories } from './views/memories.ts';
import { memoryDetail } from './views/memory-detail.ts';
import { overview } from './views/overview.ts';
import { listProjects } from './views/status.ts';

interface Parts extends Handlers<'status' | 'doctor'> {
  core: Core;
  search: Search;
  recall: Recall;
  forgetting: Forgetting;
  imports: ReturnType<typeof createImports>;
  /** Absent when the store is only being read. */
  runner: Runner | undefined;
  observerTest: ObserverTest;
}

/** Which feature answers each request. */
export function handlersFor({
  core,
  search,
  recall,
  forgetting,
  imports,
  runner,
  observerTest,
  status,
  doctor,
}: Parts): Handlers {
  const { db } = core;
  return {
    status,
    doctor,
    'projects.list': () => listProjects(core),
    'projects.find': ({ project }) => projectCalled(db, project),
    'projects.at': ({ folder, create }) =>
      create ? admitProject(core, folder) : (projectsCalled(db, folder)[0] ?? null),
    'projects.rename': (project) => renameProject(core, project),
    'projects.merge': projectMerger(core),
    'capture.pause': ({ paused }) => setCapturePaused(core, paused),
    'sample.add': () => addSample(core),

    'conversations.list': (query) => listConversations(db, query),
    'conversations.get': ({ sessionId }) => conversationDetail(core, sessionId),
    'conversations.turns': (query) => listTurns(db, query),
    'turns.calls': (query) => listCalls(db, query),
    'messages.get': ({ id }) => messageDetail(db, id),

    'jobs.list': (query) => listJobs(core, query, (jobId) => runner?.liveUsage(jobId)),
    'jobs.failures': (filter) => failureGroups(db, filter),
    'jobs.retry': (filter) => retryJobs(core, filter),
    'jobs.dismiss': (filter) => dismissJobs(core, filter),
    'jobs.stop': (filter) => stopJobs(core, filter),
    'jobs.resume': (filter) => resumeJobs(core, filter),
    'queue.processLocally': () => processLocally(core),
    'queue.probe': () => runner?.probe(),
    'distil.estimate': (filter) => estimateDistilling(core, filter),
    'distil.start': (filter) => startDistilling(core, filter),

    'memories.list': (query) => listMemories(db, query),
    'memories.overview': ({ projectId }) => overview(core, projectId),
    'memories.get': ({ id }) => memoryDetail(core, id),
    'memories.add': ({ projectId, ...draft }) => ({
      id: addMemory(core, { projectId, sessionId: null, author: 'user', draft }),
    }),
    'memories.edit': ({ id, ...draft }) => editMemory(core, id, draft),
    'memories.retire': ({ id, retired }) => setRetired(core, id, retired),
    'memories.keep': ({ id }) => keepMemory(core, id),
    'memories.pin': ({ id, pinned }) => pinMemory(core, id, pinned),
    'memories.delete': ({ id, deleted }) => deleteMemory(core, id, deleted),
    'graph.around': (query) => graphAround(db, query),
    'graph.find': (query) => findNodes(db, query),

    search: (query) => search.query(query),
    'search.command': async (line) => (await import('./terminal/search-for.ts')).searchFor(core, search, line),
    'search.reloadModel': () => search.reloadModel(),
    'search.rebuild': () => search.rebuild(),
    'tools.call': async (call) => (await import('./mcp/tools.ts')).callTool(core, search, call),
    recap: async (period) => (await import('./recap/recap.ts')).recap(core, search, period),
    why: async (file) => (await import('./why/why.ts')).why(core, search, file),
    'usage.report': (query) => usageReport(core, query, () => observerTest.reserved + (runner?.reserved ?? 0)),
    'observer.test': (tried) => observerTest.run(tried).finally(() => runner?.probe()),
    'observer.cancelTest': () => observerTest.cancel(),
    'settings.exclusions': () => listExclusions(core),
    'settings.get': () => core.settings,
    'settings.update': ({ patch }) => core.updateSettings(patch),
    export: async (options) => (await import('./export/export.ts')).exportStore(core, options),
    ...recall.handlers,
    ...forgetting.handlers,
    ...imports.handlers,
    ...heldTurnHandlers(core, imports.handlers),
    ...pluginHandlers(core, (agent, profile) => startFollowing(core, agent, profile)),
  };
}
