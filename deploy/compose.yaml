name: caifeng

x-caifeng: &caifeng
  build: { context: .., dockerfile: deploy/Dockerfile }
  init: true # reaps the browser's processes
  restart: unless-stopped
  stop_grace_period: 30s # for runs to commit what they have read
  environment:
    CAIFENG_DATABASE_URL: postgres://caifeng:${POSTGRES_PASSWORD:?set POSTGRES_PASSWORD}@database/caifeng
    CAIFENG_BROKER_URL: redis://broker:6379/0
  depends_on:
    database: { condition: service_healthy }
    broker: { condition: service_started }

services:
  web:
    <<: *caifeng
    command: [serve, --host, 0.0.0.0, --no-worker]
    ports: ["127.0.0.1:8780:8780"]
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as u; u.urlopen('http://127.0.0.1:8780/health/')"]
      interval: 30s
  collect:
    <<: *caifeng
    command: [worker, --only, collecting]
    shm_size: 512m # for Chromium
  analyse:
    <<: *caifeng
    command: [worker, --only, analysis]
  database:
    image: postgres:15
    restart: unless-stopped
    environment:
      POSTGRES_USER: caifeng
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    volumes: ["database:/var/lib/postgresql/data"]
    healthcheck:
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, caifeng]
      interval: 5s
  broker:
    image: redis:7
    restart: unless-stopped
    command: [redis-server, --save, ""]

volumes:
  database:
