FROM python:3.11-slim-bookworm AS build
WORKDIR /source
COPY . .
RUN python -m venv /opt/venv \
    && /opt/venv/bin/pip install --no-cache-dir --constraint constraints.txt .

FROM python:3.11-slim-bookworm
RUN useradd --uid 10001 --no-create-home peoplelikeme \
    && install --directory --owner peoplelikeme --mode 700 /cohorts
COPY --from=build /opt/venv /opt/venv
ENV PATH=/opt/venv/bin:$PATH PEOPLELIKEME_HOME=/cohorts
USER 10001
VOLUME /cohorts
EXPOSE 8050
HEALTHCHECK --timeout=5s --start-period=20s \
    CMD ["python", "-c", "import http.client as h; c = h.HTTPConnection('127.0.0.1', 8050); c.request('GET', '/healthz'); assert c.getresponse().status == 200"]
# It refuses to start without PEOPLELIKEME_PASSWORD or a sign-in proxy: see docs/deployment.md.
CMD ["peoplelikeme", "serve", "--host", "0.0.0.0", "--port", "8050"]
