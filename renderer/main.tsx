import '@fontsource-variable/inter';
import './styles/tokens.css';
import './styles/base.css';
import './styles/controls.css';
import './styles/layout.css';
import './styles/overlays.css';
import { createRoot } from 'react-dom/client';
import { followHost } from './bridge/host.ts';
import { followWorker } from './bridge/worker.ts';
import { App } from './shell/app.tsx';
import { listenForCommands } from './shell/commands.ts';

followHost();
followWorker();
listenForCommands();

const root = document.getElementById('root');
if (!root) throw new Error('index.html has no root');
createRoot(root).render(<App />);
