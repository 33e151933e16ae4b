# Set POSTGRES_PASSWORD first, in the environment or in .env.
services:
  attendo:
    build: .
    ports: ["127.0.0.1:8000:8000"]
    environment:
      ATTENDO_API_KEYS:
      ATTENDO_DATABASE: postgresql://attendo@postgres/attendo
      PGPASSWORD: ${POSTGRES_PASSWORD:?choose a password for the database}
    depends_on:
      postgres: { condition: service_healthy }
    read_only: true
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    restart: unless-stopped
    stop_grace_period: 70s # accepted requests get 60 s

  postgres:
    image: postgres:17
    environment:
      POSTGRES_USER: attendo
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?choose a password for the database}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=attendo]
      interval: 3s
      retries: 20
    restart: unless-stopped

  prometheus:
    image: prom/prometheus:v3.5.0
    ports: ["127.0.0.1:9090:9090"]
    volumes:
      - ./deploy/prometheus:/etc/prometheus:ro
      - prometheus:/prometheus
    restart: unless-stopped

volumes:
  postgres:
  prometheus:
