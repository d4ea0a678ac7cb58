import { conversationDetail, listConversations, listTurns } from './activity/conversations.ts';
import { messageDetail } from './activity/evidence.ts';
import { failureGroups, listJobs } from './activity/jobs.ts';
import { listProjects } from './activity/status.ts';
import type { Handlers } from './contract/requests.ts';
import type { Core } from './core/core.ts';
import type { Finder } from './finder/finder.ts';
import type { createImports } from './imports/imports.ts';
import { setCapturePaused } from './ingest/capture-pause.ts';
import { addSample } from './ingest/sample.ts';
import { memoryDetail } from './memory/detail.ts';
import { addMemory, deleteMemory, editMemory, pinMemory } from './memory/edit.ts';
import { findNodes, graphAround } from './memory/graph.ts';
import { listMemories } from './memory/list.ts';
import { estimateDistilling, startDistilling } from './pipeline/distil.ts';
import { pluginHandlers } from './plugin/connect.ts';
import { dismissJobs, processLocally, resumeJobs, retryJobs, stopJobs } from './queue/control.ts';
import type { Runner } from './queue/runner.ts';
import { testObserver } from './queue/test-observer.ts';
import type { Recall } from './recall/recall.ts';
import { forget } from './storage/forget.ts';
import { usageReport } from './usage/report.ts';

interface Parts extends Handlers<'status' | 'doctor'> {
  core: Core;
  finder: Finder;
  recall: Recall;
  imports: ReturnType<typeof createImports>;
  /** Absent when the store is only being read. */
  runner: Runner | undefined;
}

/** Which feature answers each request. */
export function handlersFor({ core, finder, recall, imports, runner, status, doctor }: Parts): Handlers {
  const { db } = core;
  return {
    status,
    doctor,
    'projects.list': () => listProjects(core),
    'capture.pause': ({ paused }) => setCapturePaused(core, paused),
    'sample.add': () => addSample(core),

    'conversations.list': (query) => listConversations(db, query),
    'conversations.get': ({ sessionId }) => conversationDetail(core, sessionId),
    'conversations.turns': (query) => listTurns(db, query),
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
    'memories.get': ({ id }) => memoryDetail(core, id),
    'memories.add': ({ projectId, ...draft }) => ({
      id: addMemory(core, { projectId, sessionId: null, author: 'user', draft }),
    }),
    'memories.edit': ({ id, ...draft }) => editMemory(core, id, draft),
    'memories.pin': ({ id, pinned }) => pinMemory(core, id, pinned),
    'memories.delete': ({ id, deleted }) => deleteMemory(core, id, deleted),
    forget: (target) => forget(core, finder, target),
    'graph.around': (query) => graphAround(db, query),
    'graph.find': (query) => findNodes(db, query),

    search: (query) => finder.search(query),
    'search.reloadModel': () => finder.reloadModel(),
    'search.rebuild': () => finder.rebuild(),
    'usage.report': (query) => usageReport(core, query),
    'observer.test': () => testObserver(core),
    'settings.get': () => core.settings,
    'settings.update': ({ patch }) => core.updateSettings(patch),
    export: async (options) => (await import('./transfer/export.ts')).exportStore(core, options),
    ...recall.handlers,
    ...imports.handlers,
    ...pluginHandlers(core),
  };
}
