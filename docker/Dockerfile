# From the repository's root: docker build -f docker/Dockerfile -t es-topiclabel .
FROM python:3.11 AS build
WORKDIR /src
COPY pyproject.toml hatch_build.py README.md LICENSE ./
COPY es_topiclabel es_topiclabel
COPY plugins plugins
RUN python -m venv /opt/topiclabel
RUN /opt/topiclabel/bin/pip install --quiet --no-cache-dir --compile .

FROM python:3.11-slim
COPY --from=build /opt/topiclabel /opt/topiclabel
# The base image has no bytecode for the standard library, and the server's user cannot write any.
RUN /opt/topiclabel/bin/python -I -c "import es_topiclabel.cli, es_topiclabel.server.running"
# Only the ports that you publish reach a container.
ENV ES_TOPICLABEL_HOST=0.0.0.0 ES_TOPICLABEL_PORT=8080
USER 65534:65534
EXPOSE 8080
HEALTHCHECK --start-period=30s CMD ["python", "-c", "import os, urllib.request; urllib.request.urlopen(f'http://127.0.0.1:{os.environ[\"ES_TOPICLABEL_PORT\"]}/_topiclabel/health')"]
ENTRYPOINT ["/opt/topiclabel/bin/es-topiclabel"]
CMD ["serve"]
