# docker compose -f docker/compose.yaml up --build
name: sourceprint

services:
  sourceprint:
    build:
      context: ..
      dockerfile: docker/Dockerfile
    image: sourceprint
    # The log shows a link with a secret, which the dashboard asks for. Before you publish the port
    # beyond loopback, delete this command and mount a sign-in file: see docs/operations.md.
    command: ["serve", "--address", "0.0.0.0", "--port", "8501", "--published-on-loopback"]
    ports:
      - "127.0.0.1:8501:8501"
    volumes:
      - home:/data
    healthcheck:
      test: ["CMD", "sourceprint", "status"]
      interval: 30s
      timeout: 20s
      start_period: 120s
    init: true
    restart: unless-stopped
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]

volumes:
  home:
