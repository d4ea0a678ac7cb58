import { Command, CommanderError, Option } from 'commander';
import { reasonOf, Refusal } from '../contract/rpc.ts';
import { VERSION } from '../core/install.ts';
import { pathsFor } from '../core/paths.ts';
import { nameOrPathFrom, projectOption } from '../terminal/options.ts';
import { withSearchOptions, type SearchOptions } from '../terminal/search.ts';
import { inert } from '../terminal/text.ts';
import { declareAsking, declareCorrecting, declareQueue, projectInstead } from './commands.ts';
import type { DoctorOptions } from './doctor.ts';
import type { ExportOptions } from './export.ts';
import type { ImportOptions } from './import.ts';
import type { Context } from './link.ts';
import type { AgentOptions } from './plugin.ts';
import { EXIT, Misuse, outliveClosedPipes, say } from './terminal.ts';

/**
 * Runs one subcommand and sets the exit code. Nothing loads SQLite until `beforeStore` has resolved, so a launcher
 * on a Node that cannot load it can use that moment to run the command on another.
 */
export async function runCli(args: string[], beforeStore?: () => Promise<void>): Promise<void> {
  outliveClosedPipes();
  // That variable would turn any Electron program that the worker starts into Node.
  const { ELECTRON_RUN_AS_NODE: _, ...env } = process.env;
  const loadWorker: Context['loadWorker'] = async () => {
    await beforeStore?.();
    return import('../worker.ts');
  };
  try {
    await program({ env, paths: pathsFor(env), loadWorker, json: false }).parseAsync(args, { from: 'user' });
  } catch (error) {
    if (error instanceof CommanderError) {
      process.exitCode = error.exitCode && EXIT.usage;
      return;
    }
    say(`cairn: ${error instanceof Error && !(error instanceof Refusal) ? error.stack : reasonOf(error)}`);
    process.exitCode = error instanceof Misuse ? EXIT.usage : EXIT.failed;
  }
}

function program(context: Context): Command {
  const cairn = new Command('cairn')
    .description('A memory for Claude Code. Without a command, it opens the app.')
    .version(VERSION)
    .configureHelp({ subcommandTerm: (command) => command.name() })
    .exitOverride()
    .configureOutput({ outputError: (text, write) => write(inert(text)) })
    .showHelpAfterError('(add --help for usage)')
    .addHelpText(
      'after',
      '\nData lives in CAIRN_HOME, by default ~/.cairn.\nExit codes: 0 it worked, 1 it failed, 2 the arguments are wrong, 130 interrupted.',
    )
    .hook(
      'preAction',
      (_cairn, chosen) => void (context.json = chosen.optsWithGlobals<{ json?: true }>().json ?? false),
    );
  const command = (usage: string, description: string, parent = cairn): Command =>
    parent.command(usage).description(description).option('--json', 'print the result as JSON');
  const project = projectOption();
  const nameOrPath = nameOrPathFrom('');

  cairn.commandsGroup('Asking:');
  withSearchOptions(command('search', 'search memories, prompts, replies and tool calls')).action(
    async (words: string[], options: SearchOptions) => (await import('./search.ts')).search(context, words, options),
  );
  declareAsking(command, context);

  cairn.commandsGroup('Correcting:');
  declareCorrecting(command, context);

  cairn.commandsGroup('Capture and the queue:');
  command('status', 'show the queue, the counts and any problem').action(async () =>
    (await import('./status.ts')).status(context),
  );
  declareQueue(command, context);

  cairn.commandsGroup('Moving in and out:');
  command('import [paths...]', "bring in transcripts, notes, an export or claude-mem's database")
    .addOption(new Option('--local', 'store notes without the model').conflicts('distil'))
    .option('--distil', 'then have the chosen model redo the history, after an estimate')
    .option('-y, --yes', 'do not ask before using the model')
    .addHelpText(
      'after',
      "\nWithout a path it reads each agent's history and claude-mem's database." +
        '\nImporting again adds only what is new, so after Ctrl-C the same command goes on.',
    )
    .action(async (paths: string[], options: ImportOptions) =>
      (await import('./import.ts')).importFrom(context, paths, options),
    );

  command('export <file> [ids...]', 'write the store, or memories to share, to a file or with - to standard output')
    .addOption(
      new Option('--format <format>', 'jsonl to restore, markdown to read (default: markdown for a .md file)').choices([
        'jsonl',
        'markdown',
      ]),
    )
    .addOption(project)
    .option('--share', 'write what this project has learned for a teammate, as ids do for the memories named')
    .option('--by <name>', "who shares them (default: git's user.name)")
    .option('-f, --force', 'replace the file if it exists')
    .action(async (file: string, ids: string[], options: ExportOptions) =>
      (await import('./export.ts')).exportTo(context, file, ids, options),
    );

  const projects = command('projects', 'list the projects, or rename or merge them').action(async () =>
    (await import('./projects.ts')).listProjects(context),
  );
  command('rename', 'give a project another name', projects)
    .argument('<project>', 'its name, path or #id', nameOrPath)
    .argument('<name>')
    .action(async (which: string, name: string) => (await import('./projects.ts')).renameProject(context, which, name));
  command('merge', 'move everything of one project into another, for good', projects)
    .argument('<project>', 'its name, path or #id', nameOrPath)
    .argument('<into>', 'the project that stays', nameOrPath)
    .option('-y, --yes', 'do not ask')
    .action(async (from: string, into: string, { yes }: { yes?: true }) =>
      (await import('./projects.ts')).mergeProjects(context, [from, into], yes),
    );

  cairn.commandsGroup('Setting up:');
  command('serve', 'run Cairn without a window').action(async () => (await import('./serve.ts')).serve(context));
  const forAgents = (usage: string, description: string): Command =>
    command(`${usage} [agents...]`, description)
      .option('--all', 'every agent that is installed')
      .addHelpText('after', '\nThe agents are claude (the default), codex, gemini, opencode, copilot and cursor.');
  forAgents('connect', 'give agents their memory').action(async (names: string[], options: AgentOptions) =>
    (await import('./plugin.ts')).connect(context, names, options),
  );
  forAgents('disconnect', 'take Cairn out of agents; memories stay').action(
    async (names: string[], options: AgentOptions) => (await import('./plugin.ts')).disconnect(context, names, options),
  );
  command('mcp', 'serve the MCP tools on standard input and output')
    .addOption(projectInstead())
    .action(async (options: { project?: string }) => (await import('./mcp.ts')).serveMcp(context, options));

  command('doctor', 'check each part, and say how to fix what is wrong')
    .option('--reindex', 'first make the search index anew')
    .action(async (options: DoctorOptions) => (await import('./doctor.ts')).doctor(context, options));
  return cairn.helpCommand('help [command]', 'show the help of a command');
}
