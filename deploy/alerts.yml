# Prometheus rules, for a scrape job named `astragal`.
groups:
  - name: astragal
    rules:
      - alert: AstragalDown
        expr: up{job="astragal"} == 0
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: "{{ $labels.instance }} does not answer"

      - alert: AstragalCannotStore
        expr: rate(astragal_commit_failures_total[2m]) > 0
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: "{{ $labels.instance }} cannot store commands"
          description: The disk may be full, or the database away. The server's log has the cause.

      - alert: AstragalStoreDamaged
        expr: increase(astragal_store_damage_total[1h]) > 0
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.instance }} found damage in its data folder"
          description: The other copy heals it. If it keeps coming, the disk is failing.

      - alert: AstragalOneCopy
        expr: astragal_store_degraded > 0
        for: 15m
        labels: { severity: critical }
        annotations:
          summary: "{{ $labels.instance }} cannot repair its data folder"
          description: The disk may be full, or both copies of some events bad. The server's log has the cause.

      - alert: AstragalFault
        expr: increase(astragal_http_responses_total{status="500"}[10m]) > 0
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.instance }} met a fault of its own"

      - alert: AstragalUnavailable
        expr: >
          (sum by (instance) (rate(astragal_http_responses_total{status="503"}[5m]))
          - (sum by (instance) (rate(astragal_commands_total{result=~"witness_away|awaiting_witness"}[5m]))
          or 0 * sum by (instance) (rate(astragal_http_responses_total[5m]))))
          / sum by (instance) (rate(astragal_http_responses_total[5m])) > 0.01
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.instance }} answers more than 1% of requests with 503"
          description: It is overloaded, or a session's log is damaged. A late witness is the players' affair, and is not counted.

      - alert: AstragalSlowCommits
        expr: histogram_quantile(0.99, sum by (instance, le) (rate(astragal_commit_seconds_bucket[5m]))) > 0.25
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: "The disk under {{ $labels.instance }} is slow to sync"
