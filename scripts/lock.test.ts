import { expect, test } from 'vitest';
import lock from '../package-lock.json' with { type: 'json' };

// Older npm ignores `allowScripts`, but every npm takes the lock file's word that a package has no script.
test('the lock file keeps onnxruntime-node from downloading CUDA: delete its hasInstallScript after an update', () => {
  expect(lock.packages['node_modules/onnxruntime-node']).not.toHaveProperty('hasInstallScript');
});
