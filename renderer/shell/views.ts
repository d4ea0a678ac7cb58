import {
  Activity,
  BookOpen,
  ChartColumn,
  House,
  MessagesSquare,
  Settings,
  Waypoints,
  type LucideIcon,
} from 'lucide-react';
import type { View } from '../../worker/contract/host.ts';

export const VIEW_LINKS: { view: View; label: string; icon: LucideIcon }[] = [
  { view: 'home', label: 'Home', icon: House },
  { view: 'activity', label: 'Activity', icon: Activity },
  { view: 'memory', label: 'Memory', icon: BookOpen },
  { view: 'conversations', label: 'Conversations', icon: MessagesSquare },
  { view: 'graph', label: 'Graph', icon: Waypoints },
  { view: 'usage', label: 'Usage', icon: ChartColumn },
  { view: 'settings', label: 'Settings', icon: Settings },
];
