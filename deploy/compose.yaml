# PostgreSQL, SeaweedFS and two replicas of each server, on one machine. See docs/deployment.md.
name: rescatter

x-keys: &keys
  AWS_ACCESS_KEY_ID: rescatter
  AWS_SECRET_ACCESS_KEY: ${S3_SECRET:?set S3_SECRET in deploy/.env}

x-stores: &stores
  <<: *keys
  RESCATTER_DATABASE_URL: postgresql://rescatter@postgres/rescatter
  PGPASSWORD: ${POSTGRES_PASSWORD:?set POSTGRES_PASSWORD in deploy/.env}
  RESCATTER_INDEX_URL: s3://rescatter/index
  AWS_ENDPOINT_URL: http://objects:8333

x-rescatter: &rescatter
  build: { context: .., dockerfile: deploy/Dockerfile }
  environment: *stores
  init: true
  depends_on:
    postgres: { condition: service_healthy }
    bucket: { condition: service_completed_successfully }

services:
  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: rescatter
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck: { test: [CMD, pg_isready, -h, 127.0.0.1, -U, rescatter], interval: 3s, retries: 20 }

  objects:
    image: chrislusf/seaweedfs:4.18
    restart: unless-stopped
    command: server -dir=/data -ip=objects -ip.bind=0.0.0.0 -s3 -s3.port.iceberg=0 -master.volumeSizeLimitMB=1024
    environment: *keys
    volumes: ["objects:/data"]
    healthcheck: { test: [CMD, wget, -q, -O, /dev/null, "http://objects:8333/status"], interval: 3s, retries: 40 }

  bucket:
    image: chrislusf/seaweedfs:4.18
    entrypoint:
      - sh
      - -c
      - >-
        echo s3.bucket.list | weed shell -master=objects:9333 | grep -qw rescatter ||
        echo s3.bucket.create -name rescatter | weed shell -master=objects:9333
    depends_on:
      objects: { condition: service_healthy }

  # For commands: docker compose run --rm admin add /documents
  admin:
    <<: *rescatter
    profiles: [admin]
    command: status
    volumes: ["admin:/data", "${DOCUMENTS:-./documents}:/documents:ro"]

  web:
    <<: *rescatter
    restart: unless-stopped
    deploy: { replicas: 2 }
    ports: ["127.0.0.1:7860-7861:7860"]

  slack:
    <<: *rescatter
    profiles: [slack]
    restart: unless-stopped
    deploy: { replicas: 2 }
    command: slack
    environment:
      <<: *stores
      SLACK_BOT_TOKEN: ${SLACK_BOT_TOKEN:-}
      SLACK_APP_TOKEN: ${SLACK_APP_TOKEN:-}

volumes:
  admin:
  objects:
  postgres:
