# A server, a worker and PostgreSQL on one machine. docs/installing.md says how to start them.
# The three secrets come from the file .env beside this one.
name: blizzard

services:
  database:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: blizzard
      POSTGRES_PASSWORD: ${DATABASE_PASSWORD:?set it in .env}
      POSTGRES_DB: blizzard
    volumes: ["database:/var/lib/postgresql/data"]
    networks: [storage]
    healthcheck:
      # Over TCP, because the image first runs a temporary server that has only a Unix socket.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=blizzard]
      interval: 5s
      start_period: 30s

  # Its image's probe is `blizzard health`, which also fails while the database does not answer.
  server:
    build: {context: ../.., dockerfile: service/deploy/Dockerfile, target: server}
    restart: unless-stopped
    depends_on:
      database: {condition: service_healthy}
    environment:
      BLIZZARD_DB: postgresql://blizzard@database/blizzard
      PGPASSWORD: ${DATABASE_PASSWORD:?set it in .env}
      BLIZZARD_HTTP_LISTEN: 0.0.0.0:8080
      BLIZZARD_TOKENS: /etc/blizzard/tokens
      # There is no TLS, so the ports below are open to this machine only. Calls still need a token.
      BLIZZARD_INSECURE: "true"
    configs:
      - {source: tokens, target: /etc/blizzard/tokens}
    ports: ["127.0.0.1:50051:50051", "127.0.0.1:8080:8080"]
    networks: [default, storage, work]
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]

  worker:
    build: {context: ../.., dockerfile: service/deploy/Dockerfile, target: worker}
    restart: unless-stopped
    init: true
    depends_on:
      server: {condition: service_healthy}
    environment:
      BLIZZARD_SERVER: server:50051
      BLIZZARD_TOKEN: ${WORKER_TOKEN:?set it in .env}
      BLIZZARD_INSECURE: "true"
      BLIZZARD_JOBS: "2"
    # A build may take 2 GiB, so raise the limit together with the jobs.
    mem_limit: 5g
    pids_limit: 4096
    # It can reach the server, but neither the database nor the internet.
    networks: [work]
    cap_drop: [ALL]
    security_opt:
      - no-new-privileges:true
      # The sandbox makes user namespaces and mounts its own /proc, which Docker's defaults forbid.
      # It puts a stricter filter of system calls around each student's program.
      - seccomp=unconfined
      - apparmor=unconfined
      - systempaths=unconfined

configs:
  tokens:
    content: |
      course ${OWNER_TOKEN:?set it in .env}
      * ${WORKER_TOKEN:?set it in .env} worker

networks:
  storage: {internal: true}
  work: {internal: true}

volumes:
  database:
