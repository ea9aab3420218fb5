# Postgres and two nodes. There are no default secrets: set both first, here or in a .env file.
#
#   export POSTGRES_PASSWORD=$(openssl rand -hex 24) CASTLIFT_API_TOKEN=$(openssl rand -hex 24)
#   docker compose up --build
x-node: &node
  build: .
  restart: unless-stopped
  stop_grace_period: 40s
  environment:
    SPRING_DATASOURCE_URL: jdbc:postgresql://postgres/castlift
    SPRING_DATASOURCE_USERNAME: castlift
    SPRING_DATASOURCE_PASSWORD: ${POSTGRES_PASSWORD:?set POSTGRES_PASSWORD}
    CASTLIFT_API_TOKEN: ${CASTLIFT_API_TOKEN:?set CASTLIFT_API_TOKEN}
  # The nodes share copied media through this volume. Nodes on different machines use S3.
  volumes:
    - data:/data
  depends_on:
    postgres:
      condition: service_healthy

services:
  postgres:
    image: postgres:18
    restart: unless-stopped
    environment:
      POSTGRES_USER: castlift
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set POSTGRES_PASSWORD}
    volumes:
      - postgres:/var/lib/postgresql
    healthcheck:
      test: ["CMD", "pg_isready", "-h", "127.0.0.1", "-U", "castlift"]
      interval: 2s
      retries: 30
  node1:
    <<: *node
    ports: ["127.0.0.1:8080:8080"]
  node2:
    <<: *node
    ports: ["127.0.0.1:8081:8080"]

volumes:
  data:
  postgres:
