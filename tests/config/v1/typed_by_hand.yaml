---
# The same policy as durations.yaml.
Jitter:   FULL     # any letter case
max-wait: '1.5 s'

TRIES:    "5"
maxElapsed: 2 minutes
backoff:  Exponential
reset_after: 60M
factor:   1.50
base:     " 0.25s "
base_ms:
