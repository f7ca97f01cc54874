# Google Compute Engine, single instance
# Promises 99.9% for each instance on the Premium network tier. Lost connectivity or disk counts.
#
# As of 2026-12-25. A starting point: check it against the terms that you signed.
# Source: https://cloud.google.com/compute/sla for the target, and its version of 7 April 2020 for what counts.
# The Standard network tier lists no target for one instance. Second-hand: only generally available GPUs are covered.

provider: Google Cloud
currency: USD
timeZone: America/Los_Angeles # Unverified: billing months are in Pacific time.
nodes: 64
pricePerNodeHour: 20 # An example: put your own price here.

# Unverified: the Enhanced plan. On Premium, P1 is 15m (second-hand). Google may change a ticket's priority.
severities:
  P1:
    firstResponse: 1h
  P2:
    firstResponse: 2h

availability:
  scope: node
  counts: [ unreachable, storage ] # Of storage, only persistent disks count. Leave out faults of other file systems.
  minimumOutage: 1m # Unverified for the current text.
  rounding: down # Unverified for the current text.
  # The target is from Google. The credits are second-hand, and the breaks at 95 and 90 unverified.
  tiers:
    - { below: 99.9, credit: 10 }
    - { below: 95, credit: 25 }
    - { below: 90, credit: 100 }
  claimWithin: 60d # Second-hand, and 30d in older versions (unverified). Logs are required.
  claimFrom: incident # Unverified, and the earlier of the two readings.
