# Azure, single virtual machine
# Promises 99.9% for each machine on premium or ultra disks. Only lost connectivity counts.
#
# As of 2026-12-25. A starting point: check it against the terms that you signed.
# Source: the summaries at https://www.nextsignal.io/resources/azure-sla-credits, so second-hand unless marked.
# The target is 99.5% on standard SSDs and 95% on HDDs, and previews are not covered.

provider: Microsoft Azure
currency: USD
timeZone: UTC # Unverified.
nodes: 64
pricePerNodeHour: 20 # An example: put your own price here.

calendars:
  business:
    # Unverified: business hours depend on your country.
    hours:
      mon-fri: 09:00-17:00

# The Standard plan. Sev A is from https://azure.microsoft.com/en-gb/support/plans/response/.
severities:
  A:
    # 15m with Rapid Response. It may be lowered unless you too are available around the clock.
    firstResponse: 1h
  B:
    # Unverified. 2h on ProDirect.
    calendar: business
    firstResponse: 4h
  C:
    # Unverified. 4h on ProDirect.
    calendar: business
    firstResponse: 8h

availability:
  scope: node
  counts: [ unreachable ] # Second-hand.
  rounding: unspecified # Unverified: whole minutes count.
  period: calendarMonth # Unverified: newer pay-as-you-go terms use the last 30 days, which is "rolling".
  # Second-hand, but for 100% below 95, which is in Microsoft's history of the SLA.
  tiers:
    - { below: 99.9, credit: 10 }
    - { below: 99, credit: 25 }
    - { below: 95, credit: 100 }
  claimWithin: 2 months # Second-hand. Give subscription and resource ids, times and the steps tried.
  claimFrom: periodEnd # Summaries disagree: one counts from the incident, which is earlier.
