global:
  scrape_interval: 15s
rule_files: [alerts.yml]
scrape_configs:
  - job_name: attendo
    static_configs:
      - targets: ["attendo:8000"]
