import { Component, type ReactNode } from 'react'
import { messageOf } from '../../core/input-error.ts'
import { Problem } from './Problem.tsx'

type State = { message: string | null }

type Props = {
  /** Names a part of a screen. Its failure then takes one line, and leaves the rest of the screen in use. */
  part?: string
  children: ReactNode
}

export class ErrorBoundary extends Component<Props, State> {
  override state: State = { message: null }

  static getDerivedStateFromError(error: unknown): State {
    return { message: messageOf(error) }
  }

  override render() {
    if (this.state.message === null) return this.props.children
    if (this.props.part) return <Problem message={`${this.props.part} could not be drawn. ${this.state.message}`} />
    return (
      <div className="empty">
        <h2>This view could not be drawn</h2>
        <Problem message={this.state.message} />
        <p className="note">Your clusters are still being watched.</p>
        <button type="button" className="button" onClick={() => window.location.reload()}>
          Reload the window
        </button>
      </div>
    )
  }
}
