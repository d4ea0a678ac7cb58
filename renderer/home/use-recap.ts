import { endOfDay, startOfDay, startOfToday, subDays } from 'date-fns';
import { useState } from 'react';
import type { Recap } from '../../worker/contract/recap.ts';
import type { Args } from '../bridge/request.ts';
import { useRequest, type Loaded } from '../bridge/use-request.ts';
import { useProject } from '../state/navigation.ts';

/** How many turns the first recap tells of. */
const READ_FIRST = 100;

export interface LoadedRecap extends Loaded<Recap> {
  /** It tells only the end of the period, and the whole is on its way. */
  partial: boolean;
  /** Set if the period holds no work, so that the recap is of an earlier one. */
  lastWorkAt?: number;
}

/** After a break, when the period holds no work, it is a period of the same length that ends with the last work. */
export function useRecap(daysBack: number): LoadedRecap {
  const projectId = useProject()?.id;
  const recent = useLatestFirst({ projectId, since: subDays(startOfToday(), daysBack).getTime() });
  const lastWorkAt = recent.partial ? undefined : (recent.value?.earlierAt ?? undefined);
  const earlier = useLatestFirst(
    lastWorkAt === undefined
      ? null
      : {
          projectId,
          since: subDays(startOfDay(lastWorkAt), daysBack).getTime(),
          until: endOfDay(lastWorkAt).getTime(),
        },
  );
  return lastWorkAt === undefined ? recent : { ...earlier, lastWorkAt };
}

/** A busy period takes long to read. So the view opens on a recap of its latest turns, until the whole has come. */
function useLatestFirst(period: Omit<Args<'recap'>, 'full'> | null): LoadedRecap {
  const [opened, setOpened] = useState(false);
  const latest = useRequest(
    'memories.list',
    period && !opened ? { ...period, kinds: ['summary'], limit: READ_FIRST } : null,
  );
  const since = latest.value?.next ? latest.value.items.at(-1)?.at : period?.since;
  const recap = useRequest('recap', period && (opened || latest.settled) ? { ...period, since } : null);
  if (!opened && period && recap.settled) setOpened(true);
  return { ...recap, partial: !recap.settled && (recap.value?.since ?? 0) > (period?.since ?? Infinity) };
}
