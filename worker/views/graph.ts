import type { Graph, GraphFocus, GraphNode, Memory } from '../contract/memory.ts';
import type { Parsed } from '../contract/requests.ts';
import { given } from '../db/clauses.ts';
import type { Db } from '../db/db.ts';
import { getMemory, sourcesOf } from '../memory/read.ts';

/** However large the store, a graph has at most this many nodes of each sort. */
const MOST = { memories: 18, others: 24, perLink: 4, found: 12 };

const LINKS = { file: ['memory_files', 'path'], concept: ['memory_concepts', 'concept'] } as const;
const LINK_KINDS = ['file', 'concept'] as const;

/** The memories around a node, and the files, concepts and sources that tie them together most. */
export function graphAround(db: Db, { projectId, focus = busiest(db, projectId) }: Parsed<'graph.around'>): Graph {
  const { ids, total } = focus ? memoriesAround(db, focus) : { ids: [], total: 0 };
  const memories = ids.slice(0, MOST.memories).flatMap((id) => getMemory(db, id) ?? []);
  if (!focus || memories.length === 0) return { focus: null, nodes: [], links: [], omitted: 0 };

  const focusId = idOf(focus);
  const ties = memories.flatMap((memory) =>
    neighboursOf(db, memory).map((node) => ({ source: memoryNode(memory).id, node })),
  );
  const weight = (tied: typeof ties): number =>
    (tied.some(({ source, node }) => source === focusId || node.id === focusId) ? 1000 : 0) + tied.length;
  const kept = [...Map.groupBy(ties, ({ node }) => node.id).values()]
    .sort((a, b) => weight(b) - weight(a))
    .slice(0, MOST.others);
  return {
    focus: focusId,
    nodes: [...memories.map(memoryNode), ...kept.flatMap(([first]) => first?.node ?? [])],
    links: kept.flat().map(({ source, node }) => ({ source, target: node.id })),
    omitted: total - memories.length,
  };
}

export function findNodes(db: Db, query: Parsed<'graph.find'>): GraphNode[] {
  // A pasted name may have spaces or quotes around it, a line number after it, or be a whole path.
  const q = query.q
    .trim()
    .replace(/^["'`]|["'`]$/g, '')
    .replace(/(:\d+){1,2}$/, '');
  return LINK_KINDS.flatMap((kind) => {
    const [table, column] = LINKS[kind];
    return db
      .sql<{ projectId: number; key: string }>(
        `SELECT DISTINCT project_id AS projectId, ${column} AS key FROM ${table}
         WHERE ${given(query, { projectId: 'project_id = @projectId' })} 
           AND (instr(lower(${column}), lower(@q)) OR substr(@q, -length(${column}) - 1) = '/' || ${column})
           AND (SELECT current FROM memories WHERE id = memory_id) LIMIT ${MOST.found}`,
      )
      .all({ ...query, q })
      .map((found) => nodeOf({ ...found, kind }));
  });
}

function memoriesAround(db: Db, focus: GraphFocus): { ids: number[]; total: number } {
  if (focus.kind !== 'memory') {
    const ids = linkedTo(db, focus, -1);
    return { ids, total: ids.length };
  }
  const memory = getMemory(db, Number(focus.key));
  const ids = new Set(
    memory && [memory.id, ...neighboursOf(db, memory).flatMap((node) => linkedTo(db, node, MOST.perLink))],
  );
  return { ids: [...ids], total: ids.size };
}

function linkedTo(db: Db, { kind, key, projectId }: GraphFocus, limit: number): number[] {
  if (kind === 'file' || kind === 'concept') {
    const [table, column] = LINKS[kind];
    return db.values<number>(
      `SELECT id FROM ${table} link JOIN memories ON id = memory_id
       WHERE link.project_id = ? AND ${column} = ? AND current ORDER BY memory_id DESC LIMIT ?`,
      projectId,
      key,
      limit,
    );
  }
  return db.values<number>(
    `SELECT id FROM memories WHERE current AND id IN (
       SELECT id FROM memories WHERE session_id = @key UNION SELECT memory_id FROM jobs JOIN memory_sources ON job_id = id WHERE session_id = @key
     ) ORDER BY kind = 'summary', id DESC LIMIT @limit`,
    { key, limit },
  );
}

function neighboursOf(db: Db, { id, projectId, files, concepts }: Memory): GraphNode[] {
  return [
    ...files.map((key) => nodeOf({ kind: 'file', key, projectId })),
    ...concepts.map((key) => nodeOf({ kind: 'concept', key, projectId })),
    ...sourcesOf(db, id).map(({ sessionId, title }) =>
      nodeOf({ kind: 'source', key: sessionId, projectId }, title || 'Untitled conversation'),
    ),
  ];
}

/** The file or concept that the latest memories mention most, else the latest memory. */
function busiest(db: Db, projectId: number | undefined): GraphFocus | undefined {
  const latest = `SELECT id, project_id FROM memories WHERE current AND ${given({ projectId }, { projectId: 'project_id = @projectId' })} ORDER BY at DESC LIMIT 200`;
  const mentions = LINK_KINDS.map(
    (kind) =>
      `SELECT '${kind}' AS kind, ${LINKS[kind][1]} AS key, latest.project_id AS projectId FROM latest JOIN ${LINKS[kind][0]} ON memory_id = id`,
  );
  return (
    db
      .sql<GraphFocus>(
        `WITH latest AS (${latest}) SELECT * FROM (${mentions.join(' UNION ALL ')}) GROUP BY 1, 2, 3 ORDER BY count(*) DESC, kind DESC LIMIT 1`,
      )
      .get({ projectId }) ??
    db
      .sql<GraphFocus>(`SELECT 'memory' AS kind, CAST(id AS TEXT) AS key, project_id AS projectId FROM (${latest})`)
      .get({ projectId })
  );
}

function memoryNode({ id, projectId, title, type }: Memory): GraphNode {
  return { ...nodeOf({ kind: 'memory', key: String(id), projectId }, title), type };
}

function nodeOf(focus: GraphFocus, label = focus.key): GraphNode {
  return { ...focus, id: idOf(focus), label, type: null };
}

function idOf({ kind, key, projectId }: GraphFocus): string {
  return `${kind}:${projectId}:${key}`;
}
