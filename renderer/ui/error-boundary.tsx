import { Component, type ReactNode } from 'react';
import { messageOf } from '../../shared/format.ts';
import { Empty } from './note.tsx';

/** Keeps a fault in one view from blanking the window. */
export class ErrorBoundary extends Component<{ fallback?: ReactNode; children: ReactNode }, { problem?: string }> {
  override state: { problem?: string } = {};

  static getDerivedStateFromError(error: unknown): { problem: string } {
    return { problem: messageOf(error) };
  }

  override render(): ReactNode {
    if (this.state.problem === undefined) return this.props.children;
    if (this.props.fallback) return this.props.fallback;
    const retry = (
      <button className="button" onClick={() => this.setState({ problem: undefined })}>
        Try again
      </button>
    );
    return (
      <Empty title="Tapline could not draw this view" action={retry}>
        {this.state.problem}
      </Empty>
    );
  }
}
