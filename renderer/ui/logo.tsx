import type { ReactNode } from 'react';

export function Logo(): ReactNode {
  return (
    <svg className="logo" viewBox="0 0 24 24" aria-hidden>
      <rect x="2.5" y="15.5" width="19" height="6.5" rx="3.25" />
      <rect x="5" y="8.8" width="13.5" height="5.6" rx="2.8" transform="rotate(-4 12 11.6)" />
      <ellipse cx="12.4" cy="4.9" rx="3.8" ry="2.7" transform="rotate(8 12.4 4.9)" />
    </svg>
  );
}
