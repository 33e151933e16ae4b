services:
  attendo:
    build: .
    ports: ["127.0.0.1:8000:8000"]
    environment:
      - ATTENDO_API_KEYS
    read_only: true
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    restart: unless-stopped
    stop_grace_period: 70s # accepted requests get 60 s

  prometheus:
    image: prom/prometheus:v3.5.0
    ports: ["127.0.0.1:9090:9090"]
    volumes:
      - ./deploy/prometheus:/etc/prometheus:ro
      - prometheus:/prometheus
    restart: unless-stopped

volumes:
  prometheus:
