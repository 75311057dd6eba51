tries: unlimited
backoff: fib
base_ms: 3
max_wait_ms: 1500
jitter_ms: 2
max_elapsed_ms: 30000
reset_after_ms: 60000
