export const EXAMPLE = `provider: Example Cloud
currency: USD
timeZone: America/New_York        # where a month starts and ends
nodes: 64
pricePerNodeHour: 20
calendars:
  office:
    timeZone: America/New_York
    hours: { mon-fri: ["09:00-12:00", "13:00-17:00"], sat: ["22:00-06:00"] }
    holidays: [2026-11-26]
    workdays: [2026-10-10]        # make-up working days; they take Monday's hours
severities:
  sev1: { firstResponse: 15m, resolution: 4h }                  # no calendar: around the clock
  sev2: { calendar: office, firstResponse: 4h, update: 8h, resolution: 24h }
  sev3: { calendar: office, firstResponse: 8h, resolution: { within: 48h, calendar: always } }
availability:
  scope: node                     # or fleet: all node-time pooled
  counts: [unreachable, gpu, network, storage]
  minimumOutage: 1m
  grace: 0m
  rounding: exact                 # or up, down: each outage to whole minutes
  tiers:                          # or proRata: 1, a multiplier on the price of the time lost
    - { below: 99.5, credit: 10 }
    - { below: 99, credit: 25 }
  claimWithin: 30d
`
