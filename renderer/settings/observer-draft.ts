import { create } from 'zustand';
import { persist } from 'zustand/middleware';
import type { KeyProvider } from '../../worker/contract/host.ts';
import type { ObserverKind, Settings } from '../../worker/contract/settings.ts';
import { ask } from '../bridge/request.ts';
import { setUnsaved } from '../bridge/unsaved.ts';
import { keepSettings, useWorker } from '../bridge/worker.ts';
import { withoutKey } from './fields.tsx';

type Observer = Settings['observer'];

interface Fields {
  auth: Observer['auth'];
  baseUrl: string;
  model: string;
}

interface Drafts {
  /** The card that is open, if it is not the saved observer's. */
  shown?: ObserverKind;
  /** What was typed for each observer. A model's name means nothing to another provider. */
  fields: Partial<Record<ObserverKind, Partial<Fields>>>;
  keys: Partial<Record<ObserverKind, string>>;
  /** Why the last try to save was refused. */
  refusal?: string;
}

/** Nothing here takes effect until it is confirmed. The fields outlive the window; a key is never written unencrypted. */
const useDrafts = create<Drafts>()(
  persist((): Drafts => ({ fields: {}, keys: {} }), { name: 'observer', partialize: ({ fields }) => ({ fields }) }),
);

useDrafts.subscribe(({ keys }) =>
  setUnsaved(
    'key',
    Object.values(keys).some((key) => key?.trim()),
  ),
);

/** The observer's form as it stands. */
export interface ObserverDraft extends Fields {
  kind: ObserverKind;
  key: string;
  /** Whose key it takes, if any. */
  provider: KeyProvider | undefined;
  saved: Observer;
  isChanged: boolean;
  refusal: string | undefined;
}

export function useObserverDraft(): ObserverDraft {
  const saved = useWorker(({ settings }) => settings.observer);
  const { shown: kind = saved.kind, fields, keys, refusal } = useDrafts();
  const before: Fields = {
    auth: saved.auth,
    baseUrl: saved.baseUrl ?? '',
    model: (kind === saved.kind && saved.model) || '',
  };
  const now = { ...before, ...fields[kind] };
  const provider = kind === 'openai' ? kind : kind === 'claude' && now.auth === 'api-key' ? 'anthropic' : undefined;
  const key = (provider && keys[kind]) ?? '';
  const isChanged =
    kind !== saved.kind ||
    key.trim() !== '' ||
    (['auth', 'baseUrl', 'model'] as const).some((name) => now[name].trim() !== before[name]);
  return { ...now, kind, key, provider, saved, isChanged, refusal };
}

export function showObserver(shown: ObserverKind): void {
  useDrafts.setState({ shown, refusal: undefined });
}

export function editDraft(kind: ObserverKind, { key, ...typed }: Partial<Fields> & { key?: string }): void {
  useDrafts.setState(({ fields, keys }) => ({
    fields: { ...fields, [kind]: { ...fields[kind], ...typed } },
    keys: { ...keys, [kind]: key ?? keys[kind] },
    refusal: undefined,
  }));
}

/** Goes back to the saved observer. What was typed for another one is kept for later. */
export function leaveDraft({ kind, saved }: ObserverDraft): void {
  if (kind === saved.kind) clearDraft(kind);
  useDrafts.setState({ shown: undefined, refusal: undefined });
}

/** The observer that the form describes, or what it lacks. */
export function observerOf({ kind, auth, baseUrl, model }: ObserverDraft): Observer | string {
  const observer = { kind, auth, model: model.trim() || undefined };
  if (kind !== 'openai') return observer;
  if (!/^https?:$/.test(URL.parse(baseUrl)?.protocol ?? ''))
    return 'The base URL must be an address that starts with http:// or https://.';
  return observer.model ? { ...observer, baseUrl: baseUrl.trim() } : 'Name a model that the endpoint serves.';
}

/** Puts the form into force. False if it was refused, which the form then shows. */
export async function confirmDraft(draft: ObserverDraft): Promise<boolean> {
  const refusal = draft.isChanged ? await save(draft) : undefined;
  useDrafts.setState({ refusal });
  return refusal === undefined;
}

async function save(draft: ObserverDraft): Promise<string | undefined> {
  const { kind, provider, saved } = draft;
  const observer = observerOf(draft);
  if (typeof observer === 'string') return observer;
  if (provider && draft.key.trim()) {
    // Between the two saves, the old address must not get the new key.
    const moves = kind === 'openai' && saved.kind === kind && saved.baseUrl !== observer.baseUrl;
    if (moves) await ask('settings.update', { patch: { observer: { baseUrl: null } } });
    const reply = await ask('host.saveKey', { provider, key: draft.key });
    if (!reply.ok && moves) await ask('settings.update', { patch: { observer: { baseUrl: saved.baseUrl } } });
    if (!reply.ok) return reply.reason;
  }
  const reply = await ask('settings.update', { patch: { observer: { ...observer, model: observer.model ?? null } } });
  if (!reply.ok) return withoutKey(reply.reason);
  keepSettings(reply.value);
  clearDraft(kind);
  if (kind !== saved.kind)
    editDraft(saved.kind, { model: saved.model ?? '', ...useDrafts.getState().fields[saved.kind] });
  useDrafts.setState({ shown: undefined });
  return undefined;
}

function clearDraft(kind: ObserverKind): void {
  useDrafts.setState(({ fields, keys }) => ({ fields: { ...fields, [kind]: {} }, keys: { ...keys, [kind]: '' } }));
}
