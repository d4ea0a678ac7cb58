// On Linux, onnxruntime-node's install script downloads hundreds of megabytes of CUDA libraries, and fails the whole
// install where it cannot. Cairn runs on the CPU, and npm gives a package no say over its dependencies' scripts. It
// does run every preinstall script first, so this one empties that script, unless the user asked for the download.
const { rmSync, writeFileSync } = require('node:fs');

const isDependency = /[\\/]node_modules[\\/]/.test(__dirname);
if (isDependency && process.platform === 'linux' && !process.env.ONNXRUNTIME_NODE_INSTALL) {
  const script = require.resolve('onnxruntime-node/script/install.js');
  // It may be a hard link into a store that other projects share.
  rmSync(script);
  writeFileSync(script, '');
}
