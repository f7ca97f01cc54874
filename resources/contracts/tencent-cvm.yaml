# Tencent Cloud CVM, single instance
# Promises 99.975% for each instance, paid in vouchers. Each loss of connectivity is rounded up.
#
# As of 2026-12-25. A starting point: check it against the terms that you signed.
# Source: Tencent's own text of December 2024, at https://github.com/tencentyun/intlcloud-documents. All is from it unless marked.
# Claims go by ticket only, and Tencent's records settle a dispute. Its support targets are not known.

provider: Tencent Cloud
currency: USD
timeZone: Asia/Shanghai # Unverified: the text names no zone.
nodes: 64
pricePerNodeHour: 20 # An example: put your own price here.

availability:
  scope: node
  counts: [ unreachable ] # No TCP or UDP either way.
  minimumOutage: 1m
  rounding: up # 61 seconds count as two minutes.
  dayLength: 24h
  excludes: [ maintenance, ownAction, drill ] # Your own restarts from the console or the API do not count.
  tiers:
    - { below: 99.975, credit: 10 }
    - { below: 99, credit: 25 }
    - { below: 95, credit: 100 }
  feeShare: 100 # What coupons paid for earns nothing. Lower this by their share.
  cap: 100
  form: voucher
  claimOpensAfter: 5 business days
  claimWithin: 60d
