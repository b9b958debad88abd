# A master and any number of crawl workers. docs/deployment.md explains it.
name: reelpulse

x-reelpulse: &reelpulse
  build: .
  image: reelpulse
  init: true
  restart: unless-stopped
  volumes:
    - home:/data
    - cache:/home/reelpulse/.cache
  environment:
    REELPULSE_POSTGRES_URL: postgresql://reelpulse:${POSTGRES_PASSWORD:?}@postgres:5432/reelpulse
    REELPULSE_MONGO_URL: mongodb://reelpulse:${MONGO_PASSWORD:?}@mongodb:27017/
    REELPULSE_BROKER_URL: redis://:${VALKEY_PASSWORD:?}@valkey:6379/0
    REELPULSE_MASTER_URL: http://master:8080
    REELPULSE_LISTEN_HOST: 0.0.0.0
    REELPULSE_PORTS: '{"airflow-ui": 8080, "superset": 8088, "site": 8000}'
    REELPULSE_CRAWL_SHARDS: ${WORKERS:-2}
    REELPULSE_PUBLIC_URL: ${PUBLIC_URL:-}
    REELPULSE_SMTP_HOST: ${SMTP_HOST:-}
    REELPULSE_SMTP_PORT: ${SMTP_PORT:-}
    REELPULSE_SMTP_SECURITY: ${SMTP_SECURITY:-}
    REELPULSE_SMTP_USER: ${SMTP_USER:-}
    REELPULSE_SMTP_PASSWORD: ${SMTP_PASSWORD:-}
    REELPULSE_MAIL_FROM: ${MAIL_FROM:-}

x-health: &health
  interval: 10s
  timeout: 10s
  retries: 6

services:
  master:
    <<: *reelpulse
    ports:
      - 127.0.0.1:8000:8000
      - 127.0.0.1:8080:8080
    stop_grace_period: 2m
    depends_on:
      postgres: {condition: service_healthy}
      mongodb: {condition: service_healthy}
      valkey: {condition: service_healthy}
    healthcheck:
      <<: *health
      start_period: 2m
      test:
        - CMD
        - python
        - -c
        - import urllib.request as r; r.urlopen("http://127.0.0.1:8080/api/v2/monitor/health")

  worker:
    <<: *reelpulse
    command: [worker]
    shm_size: 1gb
    deploy:
      replicas: ${WORKERS:-2}
    depends_on:
      master: {condition: service_healthy}
    healthcheck:
      <<: *health
      start_period: 1m
      test:
        - CMD-SHELL
        - >-
          CELERY_BROKER_URL=$$REELPULSE_BROKER_URL
          celery inspect ping --timeout 5 --destination "celery@$$(hostname)"

  dashboards:
    <<: *reelpulse
    command: [dashboards, --foreground]
    ports:
      - 127.0.0.1:8088:8088
    depends_on:
      master: {condition: service_healthy}
    healthcheck:
      <<: *health
      # Its first start installs Superset into the cache.
      start_period: 10m
      test:
        - CMD
        - python
        - -c
        - import urllib.request as r; r.urlopen("http://127.0.0.1:8088/health")

  postgres:
    image: postgres:18
    restart: unless-stopped
    command: [-c, shared_buffers=512MB, -c, work_mem=64MB, -c, random_page_cost=1.1, -c, jit=off]
    shm_size: 1gb
    environment:
      POSTGRES_USER: reelpulse
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?}
      POSTGRES_INITDB_ARGS: --locale-provider=builtin --builtin-locale=C.UTF-8
    ports:
      - 127.0.0.1:5432:5432
    volumes:
      - postgres:/var/lib/postgresql
    healthcheck:
      <<: *health
      test: [CMD, pg_isready, --host=127.0.0.1, --username=reelpulse]

  mongodb:
    image: mongo:8
    restart: unless-stopped
    environment:
      MONGO_INITDB_ROOT_USERNAME: reelpulse
      MONGO_INITDB_ROOT_PASSWORD: ${MONGO_PASSWORD:?}
    volumes:
      - mongodb:/data/db
    healthcheck:
      <<: *health
      test: [CMD, mongosh, --quiet, --host=mongodb, --eval, "db.adminCommand('ping')"]

  valkey:
    image: valkey/valkey:9
    restart: unless-stopped
    user: valkey
    # Through stdin, so that the password is on no command line.
    command: [sh, -c, 'echo "requirepass $$REDISCLI_AUTH" | valkey-server -']
    environment:
      REDISCLI_AUTH: ${VALKEY_PASSWORD:?}
    healthcheck:
      <<: *health
      test: [CMD-SHELL, valkey-cli ping | grep -q PONG]

volumes:
  home:
  cache:
  postgres:
  mongodb:
