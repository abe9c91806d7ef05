# Astragal behind Caddy, which gets its own TLS certificate.
#   DOMAIN=dice.example docker compose up --detach
#   docker compose exec astragal astragal token create
services:
  astragal:
    build:
      context: ..
      dockerfile: deploy/Dockerfile
    environment:
      ASTRAGAL_PUBLIC_URL: https://${DOMAIN:?set DOMAIN to this server's public name}
      ASTRAGAL_TRUSTED_PROXY: 172.30.70.0/24
    volumes:
      - data:/data
    read_only: true
    # `astragal check` and `backup` work on a temporary copy of part of the data folder.
    tmpfs: [/tmp]
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    # The server drains for up to 30 seconds.
    stop_grace_period: 45s
    restart: unless-stopped

  caddy:
    image: caddy:2
    environment:
      DOMAIN: ${DOMAIN}
    ports: ["80:80", "443:443", "443:443/udp"]
    volumes:
      - ./Caddyfile:/etc/caddy/Caddyfile:ro
      - certificates:/data
    depends_on: [astragal]
    restart: unless-stopped

networks:
  default:
    ipam:
      config:
        - subnet: 172.30.70.0/24

volumes:
  data:
  certificates:
