import { expect, test } from 'vitest';
import { builderConfig } from './builder-config.ts';

test.each([
  'DocumentsFolder',
  'DesktopFolder',
  'DownloadsFolder',
  'RemovableVolumes',
  'NetworkVolumes',
  'FileProviderDomain',
])('macOS can say why Cairn asks for %s', (place) => {
  expect(builderConfig('out').mac?.extendInfo).toHaveProperty(
    `NS${place}UsageDescription`,
    expect.stringContaining('branch'),
  );
});
