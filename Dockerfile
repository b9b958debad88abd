FROM python:3.11-slim-bookworm

RUN apt-get update \
    && apt-get install --yes --no-install-recommends chromium fonts-noto-cjk \
    && rm -rf /var/lib/apt/lists/*

RUN --mount=target=/source \
    pip install --no-cache-dir --constraint /source/constraints.txt /source

RUN useradd --create-home reelpulse \
    && install -d -m 700 -o reelpulse /data /home/reelpulse/.cache
USER reelpulse
ENV REELPULSE_HOME=/data
WORKDIR /data

ENTRYPOINT ["reelpulse"]
CMD ["up", "--foreground"]
