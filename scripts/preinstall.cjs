// Runs before anything is built, so it is plain JavaScript.
const { rmSync, writeFileSync } = require('node:fs');

// To build a git dependency npm starts a second npm, which inherits --global and overwrites the first one's work.
if (process.env._PACOTE_NO_PREPARE_ && process.env.npm_config_global === 'true') {
  console.error('npm cannot build a git URL during a global install. Run: npm install -g "$(npm pack --silent URL)"');
  process.exit(1);
}

// On Linux, onnxruntime-node's install script downloads hundreds of megabytes of CUDA libraries, and fails the whole
// install where it cannot. Cairn runs on the CPU, and npm gives a package no say over its dependencies' scripts. It
// does run every preinstall script first, so this one empties that script, unless the user asked for the download.
const isDependency = /[\\/]node_modules[\\/]/.test(__dirname);
if (isDependency && process.platform === 'linux' && !process.env.ONNXRUNTIME_NODE_INSTALL) {
  const script = require.resolve('onnxruntime-node/script/install.js');
  // It may be a hard link into a store that other projects share.
  rmSync(script);
  writeFileSync(script, '');
}
