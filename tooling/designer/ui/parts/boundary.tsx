import { Button } from '@mantine/core';
import { Component, type ReactNode } from 'react';
import { Failure } from './states.tsx';

/** A fault in one page must not take the unsaved edits with it. */
export class Boundary extends Component<{ children: ReactNode }, { error?: Error }> {
  override state: { error?: Error } = {};

  static getDerivedStateFromError(error: Error): { error: Error } {
    return { error };
  }

  override render(): ReactNode {
    if (!this.state.error) return this.props.children;
    return (
      <Failure title="This page has failed, which is a bug. Your unsaved edits are kept." error={this.state.error}>
        <Button variant="default" size="xs" onClick={() => this.setState({ error: undefined })}>
          Try again
        </Button>
      </Failure>
    );
  }
}
