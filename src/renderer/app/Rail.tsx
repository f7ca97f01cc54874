import { Keyboard, Monitor, Moon, Sun } from 'lucide-react'
import { Fragment } from 'react'
import { chooseTheme, THEMES, useTheme } from '../ui/theme.ts'
import { openDialog, useNavigation } from './navigation.ts'
import { enterScreen, screensOnOffer } from './screens.ts'
import './rail.css'

const THEME_ICONS = { system: Monitor, dark: Moon, light: Sun }

function Logo() {
  return (
    <svg width="18" height="18" viewBox="0 0 19 19" aria-hidden="true">
      {[0, 1, 2, 3, 4, 5, 6, 7, 8].map((cell) => (
        <rect
          key={cell}
          x={(cell % 3) * 7}
          y={Math.floor(cell / 3) * 7}
          width="5"
          height="5"
          rx="1"
          fill={cell === 5 ? 'var(--text)' : 'var(--data)'}
        />
      ))}
    </svg>
  )
}

export function Rail({ hasCluster }: { hasCluster: boolean }) {
  const current = useNavigation((navigation) => navigation.screen)
  const choice = useTheme((theme) => theme.choice)
  return (
    <nav className="rail" aria-label="Screens">
      <div className="rail-logo">
        <Logo />
        <span className="rail-words">Warroom</span>
      </div>
      {screensOnOffer(hasCluster).map(({ id, label, icon: Icon, startsGroup, Count, enter }) => (
        <Fragment key={id}>
          {startsGroup && <hr className="rail-line" />}
          <button
            type="button"
            className="rail-entry"
            title={label}
            aria-label={label}
            aria-describedby={Count && `rail-count-${id}`}
            aria-current={id === current ? 'page' : undefined}
            onClick={() => enterScreen({ id, enter })}
          >
            <Icon size={15} />
            <span className="rail-words">{label}</span>
            {Count && (
              <span id={`rail-count-${id}`} className="rail-count figures">
                <Count />
              </span>
            )}
          </button>
        </Fragment>
      ))}
      <div className="rail-foot">
        {THEMES.map((theme) => {
          const Icon = THEME_ICONS[theme]
          return (
            <button
              key={theme}
              type="button"
              className="icon-button"
              title={`Use the ${theme} theme`}
              aria-pressed={theme === choice}
              onClick={() => chooseTheme(theme)}
            >
              <Icon size={14} />
            </button>
          )
        })}
        <button type="button" className="icon-button" title="List the keys" onClick={() => openDialog('keys')}>
          <Keyboard size={14} />
        </button>
      </div>
    </nav>
  )
}
