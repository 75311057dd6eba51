tries: 5
max_wait_ms: 2000
max_hint_ms: 300000
