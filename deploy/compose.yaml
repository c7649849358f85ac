# PostgreSQL, two stateless replicas, and a proxy that sends each space to one of them.
# docs/postgresql.md gives the commands.
name: fieldwalk

x-replica: &replica
  build: ..
  restart: unless-stopped
  environment:
    FIELDWALK_DATABASE_URL: postgresql://fieldwalk@postgres/fieldwalk
    PGPASSWORD: ${POSTGRES_PASSWORD:?set POSTGRES_PASSWORD}
  volumes:
    - models:/models
  depends_on:
    postgres:
      condition: service_healthy

services:
  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: fieldwalk
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set POSTGRES_PASSWORD}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=fieldwalk]
      interval: 2s
      retries: 30

  replica-1: *replica
  replica-2: *replica

  proxy:
    image: nginx:stable
    restart: unless-stopped
    ports:
      - 127.0.0.1:8000:8080
    volumes:
      - ./proxy.conf:/etc/nginx/conf.d/default.conf:ro
    depends_on:
      replica-1: &ready
        condition: service_healthy
        restart: true
      replica-2: *ready

volumes:
  database:
  models:
