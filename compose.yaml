# PostgreSQL, a web server and a worker. docs/operations.md says how to start them.

x-cerebro: &cerebro
  build: .
  init: true
  restart: unless-stopped
  stop_grace_period: 20s
  depends_on:
    database:
      condition: service_healthy
  environment:
    DATABASE_URL: postgresql://cerebro:${POSTGRES_PASSWORD:?Put it in .env}@database/cerebro
    CEREBRO_URL: ${CEREBRO_URL:-http://127.0.0.1:8000}
    CEREBRO_METRICS_TOKEN: ${CEREBRO_METRICS_TOKEN:-}
  volumes:
    - evidence:/var/lib/cerebro/evidence
    - keys:/var/lib/cerebro/keys

services:
  web:
    <<: *cerebro
    ports:
      - 127.0.0.1:8000:8000
    healthcheck:
      test: [CMD, python, -c, "from urllib.request import urlopen; urlopen('http://127.0.0.1:8000/readyz')"]
      start_period: 2m

  worker:
    <<: *cerebro
    command: [worker]

  database:
    image: pgvector/pgvector:pg18
    restart: unless-stopped
    shm_size: 1g
    # The last three keep statements and their errors, which can quote a memory, out of the log.
    command: >-
      postgres -c shared_buffers=1GB -c maintenance_work_mem=512MB -c max_wal_size=4GB
      -c random_page_cost=1.1 -c autovacuum_naptime=10s
      -c log_min_messages=log -c log_min_error_statement=panic -c log_error_verbosity=terse
    environment:
      POSTGRES_USER: cerebro
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Put it in .env}
    volumes:
      - database:/var/lib/postgresql
    healthcheck:
      # Over TCP, which the server that runs while the database is first made does not listen on.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, cerebro]
      interval: 2s
      start_period: 1m

volumes:
  database:
  evidence:
  keys:
