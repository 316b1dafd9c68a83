# From the repository's root: docker build -f deploy/Dockerfile -t rescatter .
FROM python:3.11-slim-bookworm

# PyPI's torch would bring gigabytes of CUDA libraries. For a GPU, set this to https://pypi.org/simple.
ARG TORCH_INDEX=https://download.pytorch.org/whl/cpu
ARG EXTRAS=server
ENV PIP_NO_CACHE_DIR=1 PIP_DISABLE_PIP_VERSION_CHECK=1

WORKDIR /source
COPY constraints.txt .
RUN pip install --no-deps --constraint constraints.txt --index-url "$TORCH_INDEX" torch
COPY pyproject.toml README.md ./
COPY bot bot
COPY kg kg
COPY migrations migrations
COPY search search
RUN pip install --constraint constraints.txt ".[$EXTRAS]" \
    && useradd --uid 10001 --create-home --home-dir /data rescatter

USER rescatter
WORKDIR /data
VOLUME /data
ENV RESCATTER_HOME=/data/home RESCATTER_CACHE=/data/cache RESCATTER_LOG_LEVEL=info \
    RESCATTER_MONITOR_HOST=0.0.0.0 RESCATTER_MONITOR_PORT=9464
EXPOSE 7860 9464
HEALTHCHECK --start-period=5m CMD ["python", "-c", "import urllib.request as web; web.urlopen('http://127.0.0.1:9464/readyz')"]
ENTRYPOINT ["rescatter"]
CMD ["web", "--host", "0.0.0.0", "--port", "7860"]
