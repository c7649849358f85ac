FROM python:3.12-slim AS build
WORKDIR /source
COPY pyproject.toml constraints.txt ./
COPY fieldwalk fieldwalk
COPY vault vault
COPY runtime runtime
COPY api api
RUN python -m venv /opt/fieldwalk \
    && /opt/fieldwalk/bin/pip install --no-cache-dir --constraint constraints.txt ".[postgres]"

FROM python:3.12-slim
RUN useradd --uid 10001 --create-home fieldwalk \
    && install -d -o fieldwalk -g fieldwalk /data /models
COPY --from=build /opt/fieldwalk /opt/fieldwalk
ENV PATH=/opt/fieldwalk/bin:$PATH \
    FIELDWALK_DATA=/data \
    FIELDWALK_PROFILE=recommended \
    XDG_CACHE_HOME=/models
USER 10001
WORKDIR /home/fieldwalk
VOLUME ["/data", "/models"]
EXPOSE 8000
# The first start downloads the models.
HEALTHCHECK --interval=30s --timeout=5s --start-period=10m \
    CMD ["python", "-c", "import http.client as h; c = h.HTTPConnection('127.0.0.1', 8000); c.request('GET', '/readyz'); exit(c.getresponse().status != 200)"]
ENTRYPOINT ["fieldwalk"]
CMD ["serve", "--host", "0.0.0.0"]
