# Scrim alone, on this machine's loopback: docker compose up -d
name: scrim

services:
  scrim:
    build:
      context: .
      dockerfile: packaging/Dockerfile
    ports:
      - 127.0.0.1:8002:8002
    volumes:
      - state:/var/lib/scrim
    restart: unless-stopped
    read_only: true
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]

volumes:
  state:
