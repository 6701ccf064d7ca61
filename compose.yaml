# First `docker compose run --rm hoshi setup`, which writes .env into the volume. Then `docker compose up -d`.
# The user and the health check come from the Dockerfile.
services:
  hoshi:
    build: .
    restart: unless-stopped
    init: true
    stop_grace_period: 30s
    volumes:
      - data:/data
    read_only: true
    tmpfs:
      - /tmp
    cap_drop:
      - ALL
    security_opt:
      - no-new-privileges:true
    logging:
      driver: local

volumes:
  data:
