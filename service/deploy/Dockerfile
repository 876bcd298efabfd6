# Images of the server and the worker. Build them from the top of the repository:
#
#   docker build -f service/deploy/Dockerfile --target server -t blizzard-server .
#   docker build -f service/deploy/Dockerfile --target worker -t blizzard-worker .

FROM debian:12 AS build
WORKDIR /src
COPY . .
RUN ./dev package

FROM debian:12 AS installed
COPY --from=build /src/build/blizzard_*.deb /tmp/
RUN apt-get update \
    && DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends \
       /tmp/blizzard_*.deb ca-certificates \
    && rm -rf /tmp/blizzard_*.deb /var/lib/apt/lists/*

FROM installed AS worker
# C, C++, Python, Java and JavaScript. The worker offers each language whose tools it finds.
ARG COMPILERS="g++ python3 default-jdk-headless nodejs"
RUN apt-get update \
    && DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends $COMPILERS \
    && rm -rf /var/lib/apt/lists/*
USER blizzard-worker
CMD ["blizzard-worker"]

FROM installed AS server
RUN install -d -o blizzard -g blizzard -m 700 /var/lib/blizzard
USER blizzard
# A SQLite database goes here. Mount a volume on it, unless BLIZZARD_DB names PostgreSQL.
WORKDIR /var/lib/blizzard
# On this address the server does not start without TLS and tokens, or else BLIZZARD_INSECURE.
ENV BLIZZARD_LISTEN=0.0.0.0:50051
EXPOSE 50051
HEALTHCHECK --interval=10s --timeout=10s --start-period=30s CMD ["blizzard", "health"]
CMD ["blizzard-server"]
