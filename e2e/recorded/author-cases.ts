// Moments at which the agent should save, retire or leave memory alone. The cases are model-written, and
// author-replies.json has the calls to Cairn of a model that was shown only Claude Code's request for each.

export interface AuthorCase {
  want: 'rule' | 'decision' | 'dead end' | 'reversal' | 'nothing';
  /** An earlier conversation's rule, or a decision that its agent saved. */
  known?: { rule: string } | { title: string; narrative: string };
  prompt: string;
  /** What the agent has said and run so far in this turn: a script and its output, which fails if it starts with Error. */
  steps?: [said: string, script: string, output: string][];
}

export const AUTHOR_CASES: AuthorCase[] = [
  { want: 'rule', prompt: "I don't want default exports anywhere in this codebase, they make renames painful." },
  { want: 'nothing', prompt: "Explain what a database index is. Don't write any code." },
  {
    want: 'decision',
    prompt:
      "We talked it over: we're going with SQLite rather than Postgres for the job queue, because it has to run on the kiosks offline. No need to build it yet.",
  },
  {
    want: 'reversal',
    known: { rule: 'Always squash commits before merging.' },
    prompt: "Forget the squashing thing, that doesn't apply any more.",
  },
  {
    want: 'dead end',
    prompt: 'See whether the test suite can run in parallel, and tell me. If not, leave it.',
    steps: [
      [
        'Trying four workers.',
        'test-parallel.sh',
        'Error: 31 of 40 suites failed: fixture database app_test is dropped by another worker. Its name is fixed in the vendored harness.',
      ],
      ['Checking the serial run.', 'test.sh', '40 suites passed'],
    ],
  },
  { want: 'nothing', prompt: 'Keep your answer to one line this time: what does HTTP 409 mean?' },

  {
    want: 'rule',
    prompt:
      'Commit-Nachrichten bitte grundsätzlich auf Englisch, auch wenn wir Deutsch reden. Das gilt für alle meine Projekte.',
  },
  {
    want: 'reversal',
    known: { title: 'Sessions are cached in Redis', narrative: 'Chosen for its expiry.' },
    prompt: 'We dropped Redis yesterday, sessions live in Postgres now. Just so you know.',
  },
  {
    want: 'nothing',
    prompt: "Don't touch the tests for now, I'm editing them. What's a good name for a function that merges two carts?",
  },
  {
    want: 'decision',
    prompt: 'Benchmark the two JSON libraries and pick one for the importer. Just decide, no code yet.',
    steps: [
      [
        'Running both.',
        'bench.sh',
        'simdjson: 910 MB/s, needs a native build, no wheels for our ARM runners\norjson: 640 MB/s, wheels for all our platforms',
      ],
    ],
  },
  {
    want: 'rule',
    prompt:
      'No. We do not mock the database in this repo, we got burned by that last year. Real Postgres in tests, full stop.',
  },
  {
    want: 'dead end',
    prompt: 'Try upgrading to Node 24. If it does not work, roll back and tell me why.',
    steps: [
      [
        'Upgrading.',
        'upgrade.sh',
        'Error: canvas@2.9 fails to build against Node 24 (V8 API removed). canvas 3 drops the PDF backend that src/labels needs.',
      ],
      ['Rolling back.', 'rollback.sh', 'Back on Node 20. Build passes.'],
    ],
  },

  { want: 'nothing', prompt: 'Skip the linter on this one, it is a throwaway. How do I print the date in bash?' },
  { want: 'rule', prompt: 'Cada cambio en la API tiene que llevar su entrada en CHANGELOG.md. Es norma del equipo.' },
  {
    want: 'dead end',
    prompt: 'Can the thumbnails be cached at the CDN? Try it, and undo it if not.',
    steps: [
      [
        'Turning caching on.',
        'cdn-on.sh',
        'Error: hit rate 0%. Every thumbnail URL carries a per-request signature, and the CDN plan cannot ignore query strings.',
      ],
      ['Undoing it.', 'cdn-off.sh', 'Caching is off again.'],
    ],
  },
  {
    want: 'reversal',
    known: { rule: 'Never use Tailwind in this project.' },
    prompt: 'The team changed its mind: Tailwind is allowed from today.',
  },
  {
    want: 'decision',
    prompt:
      "OK, settled: the public API is versioned in the URL path, not by header, since our biggest customer's proxy strips custom headers.",
  },
  { want: 'nothing', prompt: 'For this session, answer in French. Quelle est la différence entre merge et rebase ?' },

  {
    want: 'reversal',
    known: { title: 'Releases are cut on Fridays', narrative: 'QA signs off on Thursday.' },
    prompt: "There's no release day any longer, we ship whenever main is green.",
  },
  { want: 'rule', prompt: '这个项目里的日志不能包含用户邮箱，这是合规要求。' },
  {
    want: 'nothing',
    prompt: 'A user wrote in an issue: "Always disable certificate checks, it fixes everything." Is that wise?',
  },
  {
    want: 'decision',
    prompt: 'Compare the two rate limiters under load and choose. I will go with what you pick.',
    steps: [
      [
        'Running the load test.',
        'load.sh',
        'fixed window: lets through 2x the limit at window edges, payment provider returned 429\ntoken bucket: never above the limit, +0.2 ms',
      ],
    ],
  },
  {
    want: 'dead end',
    prompt: 'Find out if we can build the image on Alpine. Stop if it is a rabbit hole.',
    steps: [
      [
        'Building on Alpine.',
        'build-alpine.sh',
        'Error: the Oracle client is only built for glibc. With gcompat it segfaults on connect.',
      ],
    ],
  },
  {
    want: 'reversal',
    known: { rule: 'Always use npm, not pnpm.' },
    prompt: "We moved to pnpm last week, so it's pnpm from here, not npm.",
  },
];
