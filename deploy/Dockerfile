FROM python:3.12-slim
RUN apt-get update \
    && apt-get install -y --no-install-recommends chromium fonts-noto-cjk \
    && rm -rf /var/lib/apt/lists/*
COPY pyproject.toml README.md LICENSE /source/
COPY src /source/src
RUN pip install --no-cache-dir '/source[browser,postgresql,mysql,redis]' \
    && useradd --create-home caifeng \
    && install -d -m 700 -o caifeng /data
USER caifeng
ENV CAIFENG_HOME=/data PYTHONUNBUFFERED=1
VOLUME /data
EXPOSE 8780
ENTRYPOINT ["caifeng"]
CMD ["serve", "--host", "0.0.0.0"]
