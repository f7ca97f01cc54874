# AWS EC2, instance level
# Promises 99.5% for each instance. Only lost connectivity counts, so a dead GPU earns nothing.
#
# As of 2026-12-25. A starting point: check it against the terms that you signed.
# Source: https://aws.amazon.com/compute/sla/, through quotations and summaries, and its version of 5 May 2022.
# Second-hand: Capacity Blocks earn nothing, and this claim does not stack with the region's.
# Not worked out here: a clock hour with over six minutes down is free, without a claim (second-hand).

provider: Amazon Web Services
currency: USD
timeZone: UTC # Unverified.
nodes: 64
pricePerNodeHour: 20 # An example: put your own price here.

# From an older AWS Support user guide. The plans have since been renamed. Best effort, with no repair time.
severities:
  business-critical:
    # Enterprise plan only.
    firstResponse: 15m
  production-down:
    firstResponse: 1h
  production-impaired:
    firstResponse: 4h
  system-impaired:
    firstResponse: 12h
  guidance:
    firstResponse: 24h

availability:
  scope: node
  counts: [ unreachable ] # Second-hand: no external connectivity.
  rounding: unspecified # Second-hand: the text is silent on partial minutes.
  # Second-hand.
  tiers:
    - { below: 99.5, credit: 10 }
    - { below: 99, credit: 30 }
    - { below: 95, credit: 100 }
  feeShare: 100 # Second-hand: upfront payments earn nothing. Lower this by their share.
  minimumCredit: 1 # Second-hand.
  claimWithin: 2 billing cycles # Second-hand. Give the region, the zone, instance ids, times and request logs.
