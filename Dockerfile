FROM python:3.11-slim

# Build with `--build-arg EXTRAS=[voice]` to transcribe voice notes.
ARG EXTRAS=
RUN --mount=type=bind,target=/source,rw \
    pip install --no-cache-dir --disable-pip-version-check -c /source/constraints.txt "/source${EXTRAS}" \
    && useradd --uid 10001 --home-dir /data --no-create-home hoshi \
    && install -d -o hoshi -g hoshi -m 700 /data

ENV HOSHI_HOME=/data PYTHONUNBUFFERED=1
USER hoshi
WORKDIR /data
VOLUME /data

HEALTHCHECK --interval=60s --timeout=30s --start-period=90s --retries=2 CMD ["hoshi", "health"]
ENTRYPOINT ["hoshi"]
CMD ["run"]
