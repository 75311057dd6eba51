tries: 5
backoff: exp
base: 250ms
factor: 1.5
max_wait: 1s 500ms
jitter: full
max_elapsed: 2m
reset_after: 1h
