groups:
  - name: attendo
    rules:
      - alert: AttendoNotReady
        expr: up{job="attendo"} == 0 or attendo_ready == 0
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: "{{ $labels.instance }} cannot translate. /health says why."
      - alert: AttendoFailing
        expr: sum(rate(attendo_requests_total{status=~"500|504"}[5m])) / sum(rate(attendo_requests_total{route!~"/health.*|/metrics"}[5m])) > 0.01
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: Over 1% of requests fail or pass their deadline.
      - alert: AttendoStoreFailing
        expr: attendo_store_failing == 1
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: "{{ $labels.instance }} cannot reach its database. Jobs wait, and keys cannot be revoked."
      - alert: AttendoRefusingWork
        expr: sum(rate(attendo_requests_total{status="429"}[5m])) > 0
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: The queue keeps filling, or a key has spent its quota. attendo_key_requests_total says whose.
      - alert: AttendoSlowQueue
        expr: histogram_quantile(0.95, sum by (le) (rate(attendo_queue_wait_seconds_bucket[5m]))) > 10
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: One sentence in twenty waits over 10 s for its turn.
      - alert: AttendoPoorTranslations
        expr: sum(rate(attendo_failed_checks_total{outcome="warned"}[30m])) / sum(rate(attendo_sentences_total[30m])) > 0.05
        for: 30m
        labels: { severity: warning }
        annotations:
          summary: Over 5% of sentences carry a warning. The text may not be in its stated language.
