FROM python:3.14-slim

# git and ssh are for connected sources, and psql for `cerebro dbshell`.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends git openssh-client postgresql-client \
    && rm -rf /var/lib/apt/lists/*

COPY requirements.txt /opt/cerebro/
RUN pip install --no-cache-dir --requirement /opt/cerebro/requirements.txt
COPY . /opt/cerebro/
RUN pip install --no-cache-dir --no-deps /opt/cerebro

# A new volume takes its owner and mode from the folder that it is mounted on.
RUN useradd --uid 10001 --create-home cerebro \
    && install --directory --owner cerebro --group cerebro --mode 700 \
        /var/lib/cerebro /var/lib/cerebro/evidence /var/lib/cerebro/keys /var/cache/cerebro
USER 10001
ENV CEREBRO_HOME=/var/lib/cerebro \
    CEREBRO_MODEL_FOLDER=/var/cache/cerebro \
    CEREBRO_LOG_REQUESTS=true

# The default embedding model is part of the image, so a container needs no network to start.
RUN CEREBRO_HOME=/tmp/build cerebro download --models-only && rm -r /tmp/build

EXPOSE 8000
ENTRYPOINT ["cerebro"]
CMD ["web", "--host", "0.0.0.0"]
