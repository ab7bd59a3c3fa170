# Build from the repository's root: docker build -f docker/Dockerfile -t sourceprint .
FROM python:3.14-slim AS build
# An index with CPU builds of torch, given here, makes the image several gigabytes smaller.
ARG PIP_EXTRA_INDEX_URL
WORKDIR /source
COPY pyproject.toml README.md LICENSE ./
COPY sourceprint sourceprint
COPY dashboard dashboard
COPY handlers handlers
COPY training training
RUN python -m venv /opt/sourceprint && /opt/sourceprint/bin/pip install --no-cache-dir .

FROM python:3.14-slim
# TorchServe stops its workers with the `kill` program, which procps provides.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends procps \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --create-home sourceprint \
    && install --directory --owner sourceprint --mode 0700 /data
COPY --from=build /opt/sourceprint /opt/sourceprint
ENV PATH=/opt/sourceprint/bin:$PATH
ENV SOURCEPRINT_HOME=/data
USER 10001
WORKDIR /data
VOLUME /data
EXPOSE 8501
HEALTHCHECK --interval=30s --timeout=20s --start-period=120s CMD ["sourceprint", "status"]
ENTRYPOINT ["sourceprint"]
# An image cannot know where its port will be published, so it asks for sign-in.
CMD ["serve", "--address", "0.0.0.0", "--port", "8501", "--sign-in", "/run/secrets/sign-in.toml"]
