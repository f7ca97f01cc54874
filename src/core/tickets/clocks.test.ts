import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { alertsOf } from './alerts.ts'
import { detailOf } from './detail.ts'
import { nextRung } from './ladder.ts'
import { supportHours } from './support-hours.ts'
import { contractWith, HUMAN, jan, ticketUnder } from './test-terms.ts'

const HOUR = 3_600_000
const TERMS = `
calendars: { office: { hours: { mon-fri: ["08:00-18:00"] } } }
severities:
  sev1: { firstResponse: 15m, resolution: 4h }
  sev2: { calendar: office, firstResponse: 4h, update: 8h, resolution: 20h, replacement: { within: 48h, calendar: always } }
escalation:
  - { role: Duty manager, noReplyFor: 6h }
  - { role: Account manager, onBreach: replacement }
  - { role: Executive, unfixedFor: 72h }
`
const contract = contractWith(TERMS)
const withSupport = (rules: string) => contractWith(`${TERMS}support: { ${rules} }`)
const runs = (view: ReturnType<typeof ticketUnder>, name: string) => view.clocks.filter((clock) => clock.name === name)

test("a warning is an hour of the clock's own time before the breach", () => {
  expect(runs(ticketUnder(contract, 'sev2', '05 17:00', [], '06 00:00'), 'firstResponse')).toMatchObject([
    { state: 'closed', dueAt: jan('06 11:00'), warnAt: jan('06 10:00'), usedMs: HOUR },
  ])
  expect(runs(ticketUnder(contract, 'sev2', '05 14:30', [], '05 15:00'), 'firstResponse')).toMatchObject([
    { state: 'running', dueAt: jan('06 08:30'), warnAt: jan('05 17:30') },
  ])
})

test('a target shorter than the warning warns half way', () => {
  expect(ticketUnder(contract, 'sev1', '05 09:00', [], '05 09:00').clocks[0]?.warnAt).toBe(jan('05 09:07:30'))
})

test('neither an automatic reply nor ours meets a clock', () => {
  const log = [
    { ...HUMAN, automatic: true },
    { ...HUMAN, from: 'us' },
  ].map((what): [string, object] => ['05 09:01', what])
  const view = ticketUnder(contract, 'sev1', '05 09:00', log, '05 09:16')
  expect(view.clocks[0]).toMatchObject({ state: 'overdue', breachedAt: jan('05 09:15'), metAt: null })
  expect(view).toMatchObject({ owes: 'provider', firstHumanReplyAt: null })
})

test.each([
  ['05 09:15', 'met'],
  ['05 09:15:01', 'missed'],
])('a reply at %s leaves a 15-minute clock %s', (at, state) => {
  expect(ticketUnder(contract, 'sev1', '05 09:00', [[at, HUMAN]], '05 12:00').clocks[0]?.state).toBe(state)
})

test('a reply by any channel restarts the update clock, and an earlier miss is kept', () => {
  const view = ticketUnder(
    contract,
    'sev2',
    '05 08:00',
    [
      ['05 09:00', HUMAN],
      ['06 09:00', { ...HUMAN, channel: 'phone' }],
    ],
    '06 10:00',
  )
  expect(runs(view, 'update')).toMatchObject([
    { state: 'missed', breachedAt: jan('05 17:00') },
    { state: 'running', dueAt: jan('06 17:00') },
  ])
})

describe('waiting', () => {
  const asked: [string, object] = ['09 17:00', { ...HUMAN, asks: true }]

  test('on us stops the clocks, with no deadline and no alert', () => {
    const view = ticketUnder(contract, 'sev2', '09 16:00', [asked], '20 09:00')
    expect(runs(view, 'resolution')).toMatchObject([{ state: 'paused', dueAt: null, usedMs: HOUR }])
    expect(view.owes).toBe('us')
    expect(alertsOf([view])).toEqual([])
  })

  test('ends with our reply, and adds only the open time in it', () => {
    const view = ticketUnder(
      contract,
      'sev2',
      '09 16:00',
      [asked, ['12 09:00', { ...HUMAN, from: 'us', channel: 'chat' }]],
      '12 10:00',
    )
    expect(runs(view, 'resolution')[0]?.dueAt).toBe(jan('13 18:00'))
    expect(view.owes).toBe('provider')
  })

  test('stops only the clocks that the contract names', () => {
    const terms = withSupport('pauses: { waitingOnVendor: [replacement] }')
    const view = ticketUnder(
      terms,
      'sev2',
      '05 09:00',
      [['05 10:00', { kind: 'paused', wait: 'waitingOnVendor' }]],
      '05 11:00',
    )
    expect(view.clocks.map(({ state }) => state)).toEqual(['running', 'running', 'paused'])
  })

  test('does not undo a breach', () => {
    const view = ticketUnder(
      contract,
      'sev1',
      '05 09:00',
      [['05 09:30', { kind: 'paused', wait: 'waitingOnUs' }]],
      '05 11:00',
    )
    expect(view.clocks[0]).toMatchObject({ state: 'overdue', breachedAt: jan('05 09:15') })
  })
})

test.each([
  ['resume', [{ dueAt: jan('05 15:00') }]],
  ['continue', [{ dueAt: jan('05 13:00') }]],
  ['restart', [{ state: 'met' }, { dueAt: jan('05 16:00') }]],
])('reopening under the rule %s', (rule, expected) => {
  const view = ticketUnder(
    withSupport(`onReopen: ${rule}`),
    'sev1',
    '05 09:00',
    [
      ['05 09:05', HUMAN],
      ['05 10:00', { kind: 'fixed' }],
      ['05 11:00', { kind: 'closed' }],
      ['05 12:00', { kind: 'reopened' }],
    ],
    '05 12:30',
  )
  expect(runs(view, 'resolution')).toMatchObject(expected)
  expect(runs(view, 'firstResponse')).toMatchObject([{ state: 'met', metAt: jan('05 09:05') }])
  expect(view.fixedAt).toBeNull()
})

test('a replacement meets its own clock only, and closing meets none', () => {
  const view = ticketUnder(
    contract,
    'sev2',
    '05 09:00',
    [
      ['05 10:00', { kind: 'replaced' }],
      ['05 11:00', { kind: 'closed' }],
    ],
    '30 00:00',
  )
  expect(view.clocks.map(({ state }) => state)).toEqual(['stopped', 'stopped', 'met'])
})

describe('a new severity', () => {
  const to = (severity: string, at: string): [string, object][] => [[at, { kind: 'severity', severity }]]

  test('recounts from the start, but makes nobody late for the time before it', () => {
    expect(ticketUnder(contract, 'sev2', '05 09:00', to('sev1', '05 10:00'), '05 10:30').clocks).toMatchObject([
      { name: 'firstResponse', breachedAt: jan('05 10:00') },
      { name: 'resolution', dueAt: jan('05 13:00') },
    ])
  })

  test('restarts the clocks if the contract says so', () => {
    const view = ticketUnder(
      withSupport('onSeverityChange: restart'),
      'sev2',
      '05 09:00',
      to('sev1', '05 10:00'),
      '05 10:00',
    )
    expect(view.clocks.map(({ dueAt }) => dueAt)).toEqual([jan('05 10:15'), jan('05 14:00')])
  })

  test('erases no breach', () => {
    expect(ticketUnder(contract, 'sev1', '05 09:00', to('sev2', '05 10:00'), '05 10:30').clocks).toMatchObject([
      { severity: 'sev1', breachedAt: jan('05 09:15') },
      { severity: 'sev2', dueAt: jan('07 09:00') },
      { name: 'replacement', dueAt: jan('07 09:00') },
    ])
  })
})

test('whatever happens to a ticket, its resolution clock agrees with a count of every minute', () => {
  const kinds = fc.constantFrom('paused', 'resumed', 'fixed', 'closed', 'reopened')
  const steps = fc.array(fc.tuple(fc.integer({ min: 1, max: 1500 }), kinds), { maxLength: 10 })
  const text = (minute: number) =>
    new Date(jan('05 00:00') + minute * 60_000).toISOString().slice(8, 16).replace('T', ' ')
  const END = 16_000
  const property = fc.property(steps, (gaps) => {
    let reached = 0
    const happened = new Map(
      gaps.map(([gap, kind]) => {
        reached += gap
        return [reached, kind]
      }),
    )
    let [open, paused, used, usedUpAt, breachedAt] = [true, false, 0, Infinity, null as number | null]
    for (let minute = 0; minute < END; minute++) {
      const kind = happened.get(minute)
      if (kind === 'paused' || kind === 'resumed') paused = open && kind === 'paused'
      else if (kind === 'reopened') open = true
      else if (kind) [open, paused] = [false, false]
      if (open && usedUpAt <= minute) breachedAt ??= jan(text(usedUpAt))
      const inHours = Math.floor(minute / 1440) % 7 < 5 && minute % 1440 >= 480 && minute % 1440 < 1080
      if (open && !paused && inHours && ++used === 1200) usedUpAt = minute + 1
    }
    const log = [...happened].map(([minute, kind]): [string, object] => [text(minute), { kind, wait: 'waitingOnUs' }])
    expect(runs(ticketUnder(contract, 'sev2', text(0), log, text(END)), 'resolution')).toMatchObject([
      { usedMs: used * 60_000, breachedAt },
    ])
  })
  fc.assert(property, { seed: 79, numRuns: 100 })
})

describe('the ladder', () => {
  test('falls due on silence, on a breach and on age', () => {
    const { ladder } = ticketUnder(
      contract,
      'sev2',
      '10 02:12',
      [['10 02:13', { ...HUMAN, automatic: true }]],
      '10 09:30',
    )
    expect(ladder.map(({ dueAt }) => dueAt)).toEqual([jan('10 08:12'), jan('12 02:12'), jan('13 02:12')])
    expect(nextRung(ladder, jan('20 00:00'))?.role).toBe('Duty manager')
  })

  test('moves on once a step is sent, and waits while the move is ours', () => {
    const { ladder } = ticketUnder(
      contract,
      'sev2',
      '10 02:12',
      [
        ['10 09:00', { kind: 'escalated', role: 'Duty manager' }],
        ['10 10:00', { ...HUMAN, asks: true }],
      ],
      '20 00:00',
    )
    expect(nextRung(ladder, jan('20 00:00'))).toMatchObject({ role: 'Account manager', dueAt: null })
  })
})

test('a weekend ticket says that no human is due until Monday', () => {
  const now = jan('10 09:30')
  const { caution } = detailOf(ticketUnder(contract, 'sev2', '10 02:12', [], '10 09:30'), contract, now)
  expect(caution).toContain('No human reply is due until Mon 12:00 UTC, after the replacement deadline.')
  expect(supportHours(contract, now)).toMatchObject({
    text: 'Provider support closed, opens Mon 08:00 UTC',
    anyTime: ['sev1'],
  })
  expect(supportHours(contractWith(''), now)).toBeNull()
})
