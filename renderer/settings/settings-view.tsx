import type { ComponentType, ReactNode } from 'react';
import { Segmented } from '../ui/choice.tsx';
import { Scroller, ViewFrame } from '../ui/view.tsx';
import { CapturePage } from './capture-page.tsx';
import { DataPage } from './data-page.tsx';
import { DiagnosticsPage } from './diagnostics-page.tsx';
import { GeneralPage } from './general-page.tsx';
import { ObserverPage } from './observer-page.tsx';
import { RecallPage } from './recall-page.tsx';
import { openSettings, useSettingsPage, type SettingsPage } from '../state/settings.ts';

const PAGES: Record<SettingsPage, ComponentType> = {
  General: GeneralPage,
  Observer: ObserverPage,
  Capture: CapturePage,
  Recall: RecallPage,
  Data: DataPage,
  Diagnostics: DiagnosticsPage,
};
const NAMES = Object.fromEntries(Object.keys(PAGES).map((name) => [name, name])) as Record<SettingsPage, string>;

export default function SettingsView(): ReactNode {
  const { page } = useSettingsPage();
  const Page = PAGES[page];
  return (
    <ViewFrame
      title="Settings"
      bar={<Segmented label="Section" value={page} options={NAMES} onChange={openSettings} />}
    >
      <Scroller key={page} label={page}>
        <Page />
      </Scroller>
    </ViewFrame>
  );
}
