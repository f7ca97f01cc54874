# Alibaba Cloud ECS, single instance
# Promises 99.975% for each instance. Only lost connectivity counts, and GPU types may not be covered.
#
# As of 2026-12-25. A starting point: check it against the terms that you signed.
# Source: the summary at https://sla.directory/vendors/alibaba-cloud/, so second-hand. The main ECS text was not read.
# Alibaba's SLA for ECS reservations leaves out GPU, bare-metal and local-disk types. Its support targets are not known.

provider: Alibaba Cloud
currency: USD
timeZone: Asia/Shanghai # Unverified.
nodes: 64
pricePerNodeHour: 20 # An example: put your own price here.

availability:
  scope: node
  counts: [ unreachable ] # Unverified: no TCP or UDP either way.
  minimumOutage: 1m # Unverified.
  rounding: unspecified
  dayLength: 24h # From a sibling SLA.
  # Second-hand.
  tiers:
    - { below: 99.975, credit: 10 }
    - { below: 99, credit: 25 }
    - { below: 95, credit: 100 }
  claimWithin: 30d # Second-hand, and the stricter of two sources. A sibling SLA allows 2 months from the month's end.
  claimFrom: incident # Second-hand. That sibling opens only after the next month's fifth working day.
