# For trying it out: the engines run without security, and only the proxy is published, on loopback.
#   docker compose -f docker/compose.yaml --profile elasticsearch up
#   docker compose -f docker/compose.yaml --profile opensearch up
name: es-topiclabel

services:
  topiclabel:
    build:
      context: ..
      dockerfile: docker/Dockerfile
    environment:
      ES_TOPICLABEL_UPSTREAM: http://engine:9200
    ports:
      - 127.0.0.1:8080:8080
    read_only: true
    cap_drop: [ALL]
    stop_grace_period: 25s

  elasticsearch:
    profiles: [elasticsearch]
    image: docker.elastic.co/elasticsearch/elasticsearch:9.1.0
    environment:
      discovery.type: single-node
      xpack.security.enabled: "false"
      ES_JAVA_OPTS: -Xms1g -Xmx1g
    networks:
      default:
        aliases: [engine]

  opensearch:
    profiles: [opensearch]
    image: opensearchproject/opensearch:3.5.0
    environment:
      discovery.type: single-node
      DISABLE_INSTALL_DEMO_CONFIG: "true"
      DISABLE_SECURITY_PLUGIN: "true"
      OPENSEARCH_JAVA_OPTS: -Xms1g -Xmx1g
    networks:
      default:
        aliases: [engine]
