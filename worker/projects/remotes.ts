import { resolve } from 'node:path';
import { realPath } from '../core/files.ts';
import { checkoutAt, remoteUrl, repositoryOf, type Checkout } from './git.ts';
import { spelling } from './paths.ts';

/** A clone of a clone is followed this far. */
const MOST_HOPS = 4;

/** Git takes an address for a path unless it has a scheme, or a colon before its first slash. */
const ON_A_HOST = /^(?!file:|[a-z]:[\\/])[^\\/]+:/i;

/** `host/owner/repository`: the same for a repository's https and ssh addresses, and without credentials. */
export function remoteNamed(url: string): string | null {
  if (!ON_A_HOST.test(url)) return null;
  return (
    url
      .toLowerCase()
      .replace(/^([a-z+]+:\/\/)?(.*@)?/, '')
      .replace(/\?.*/, '')
      // Only a URL has a port. In `host:123/shop` the number is the owner.
      .replace(url.includes('://') ? /:\d*\/?/ : /:\/?/, '/')
      .replace(/^([^/]+)\/scm\/(?=[^/]+\/[^/]+$)/, '$1/')
      .replace(/^(\w[\w-]*)\.visualstudio\.com\/(?:defaultcollection\/)?(?!v3\/)/, 'dev.azure.com/$1/')
      .replace(/(\.git)?\/?$/, '')
      .replace(/^(?:(?:ssh|altssh|www)\.)?(github\.com|gitlab\.com|bitbucket\.org)(?:-[\w-]+)?\//, '$1/')
      .replace(/^ssh\.(dev\.azure\.com)\/v3\/(.+)\//, '$1/$2/_git/')
  );
}

/** A clone of a folder gets that folder's remote, else its path. */
export function remoteOf(checkout: Checkout, hops = MOST_HOPS): string | null {
  const url = remoteUrl(checkout);
  return url ? (remoteNamed(url) ?? localRemote(checkout, url, hops)) : null;
}

function localRemote(clone: Checkout, url: string, hops: number): string {
  const path = resolve(
    repositoryOf(clone),
    url.replace(/^file:\/\/(\/(?=[a-z]:))?/i, '').replace(/[\\/]\.git[\\/]?$/, ''),
  );
  const source = hops > 0 ? checkoutAt(path) : undefined;
  return (source && remoteOf(source, hops - 1)) ?? spelling(realPath(source ? repositoryOf(source) : path));
}
