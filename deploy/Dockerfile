# From the project's root: docker build --file deploy/Dockerfile --tag formcenter .

FROM python:3.11-slim-bookworm AS build
RUN apt-get update && apt-get install --yes --no-install-recommends gcc libc6-dev libmariadb-dev pkg-config
COPY . /source
RUN python -m venv /opt/formcenter \
    && /opt/formcenter/bin/pip install --no-cache-dir --constraint /source/constraints.txt '/source[mysql,redis,s3]'

FROM python:3.11-slim-bookworm
RUN apt-get update && apt-get install --yes --no-install-recommends libmariadb3 \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --no-create-home formcenter \
    && install --directory --owner formcenter --mode 700 /data
COPY --from=build /opt/formcenter /opt/formcenter
ENV PATH=/opt/formcenter/bin:$PATH FORMCENTER_DATA_DIR=/data
USER 10001
VOLUME /data
EXPOSE 8000
ENTRYPOINT ["formcenter"]
CMD ["serve", "--host", "0.0.0.0"]
