import { Component, type ReactNode } from 'react';
import { Failed } from '../ui/states.tsx';

/** A view that throws says so, and leaves the sidebar working. */
export class Boundary extends Component<{ children: ReactNode }, { error?: Error }> {
  override state: { error?: Error } = {};

  static getDerivedStateFromError(error: Error): { error: Error } {
    return { error };
  }

  override render(): ReactNode {
    const { error } = this.state;
    if (!error) return this.props.children;
    return <Failed reason={error.message} retry={() => this.setState({ error: undefined })} />;
  }
}
