// Runs where no build tool is installed, so it is plain JavaScript.
// To build a git dependency npm starts a second npm, which inherits --global and overwrites the first one's work.
if (process.env._PACOTE_NO_PREPARE_ && process.env.npm_config_global === 'true') {
  console.error('npm cannot build a git URL during a global install. Run: npm install -g "$(npm pack --silent URL)"');
  process.exit(1);
}
