import { CircleCheck, Clock } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { isConnectedState, type AgentState } from '../../worker/contract/status.ts';
import { ask } from '../bridge/request.ts';
import { useRequest } from '../bridge/use-request.ts';
import { useWorker } from '../bridge/worker.ts';
import { Button } from '../ui/button.tsx';
import { briefTime } from '../ui/format.ts';
import { Notice } from '../ui/states.tsx';
import { Field, TextField } from './fields.tsx';

const STATES: Record<AgentState['state'], string> = {
  connected: 'Captured, and given memories.',
  'awaiting-approval': '',
  watched: 'Captured from its history. Connect it, and it is given memories too.',
  'not-connected': 'Not captured until you connect it.',
  disconnected: 'Disconnected, so nothing is captured.',
  unreadable: '',
};

/** The agents on this machine. Claude Code's executable is asked for if `detailed`, or if no agent was found. */
export function ConnectionFields({ detailed }: { detailed?: boolean }): ReactNode {
  const executable = useWorker(({ settings }) => settings.observer.executable);
  const { value: connection, error, reload } = useRequest('plugin.status', {});
  if (!connection) return <Field label="Agents" hint="Looking for coding agents…" error={error} />;

  const { agents, claude, claudeMemEnabled } = connection;
  const listed = agents.filter(({ found, state }) => found || isConnectedState(state));
  const missing = agents.filter((agent) => !listed.includes(agent)).map(({ title }) => title);
  return (
    <>
      {listed.map((agent) => (
        <AgentField key={agent.name} agent={agent} detailed={detailed} onChange={reload} />
      ))}
      {(listed.length === 0 || (detailed && missing.length > 0)) && (
        <Field
          label={listed.length === 0 ? 'No agent was found' : 'Not found'}
          hint={`Cairn works with ${new Intl.ListFormat('en-GB').format(missing)}.`}
        />
      )}
      {(detailed || listed.length === 0) && (
        <TextField
          label="Claude executable"
          hint={
            claude
              ? `Version ${claude.version}, at ${claude.path}`
              : 'Claude Code was not found. Install it, or give its path.'
          }
          placeholder="Found automatically"
          value={executable}
          patch={(path) => ({ observer: { executable: path } })}
        />
      )}
      {claudeMemEnabled && (
        <Notice
          tone="warn"
          title="claude-mem is still on."
          text="Both would capture and inject. Import its history, then disable it with /plugin in Claude Code."
        />
      )}
    </>
  );
}

interface AgentFieldProps {
  agent: AgentState;
  detailed?: boolean;
  onChange: () => void;
}

function AgentField({ agent, detailed, onChange }: AgentFieldProps): ReactNode {
  const { name, title, state, note, lastHeardAt } = agent;
  const [refusal, setRefusal] = useState<string>();

  async function change(request: 'plugin.connect' | 'plugin.disconnect'): Promise<void> {
    const reply = await ask(request, { agent: name });
    setRefusal(reply.ok ? undefined : reply.reason);
    onChange();
  }

  const connected = isConnectedState(state);
  const heard = lastHeardAt ? `Last heard from: ${briefTime(lastHeardAt)}.` : connected && 'Not heard from yet.';
  const fault = state === 'unreadable' ? note : null;
  return (
    <Field
      label={title}
      hint={[STATES[state], !fault && note, heard].filter(Boolean).join(' ')}
      error={refusal ?? fault ?? undefined}
    >
      {connected && (
        <output className={state === 'connected' ? 'inline good small' : 'inline muted small'}>
          {state === 'connected' ? <CircleCheck /> : <Clock />}
          {state === 'connected' ? 'Connected' : 'Awaiting approval'}
        </output>
      )}
      {detailed && (connected || state === 'watched') && (
        <Button title={`Disconnect ${title}`} onClick={() => change('plugin.disconnect')}>
          {connected ? 'Disconnect' : 'Stop capture'}
        </Button>
      )}
      {!connected && (
        <Button look="primary" title={`Connect ${title}`} onClick={() => change('plugin.connect')}>
          Connect
        </Button>
      )}
    </Field>
  );
}
