FROM maven:3.10-eclipse-temurin-25 AS build
WORKDIR /build
COPY . .
RUN ./mvnw --batch-mode --no-transfer-progress package -Dmaven.test.skip \
    && java -Djarmode=tools -jar target/castlift.jar extract --destination app

FROM eclipse-temurin:25-jre
RUN apt-get update && apt-get install -y --no-install-recommends curl tini && rm -rf /var/lib/apt/lists/* \
    && useradd --system --uid 10001 castlift && install -d -o castlift -m 700 /data
COPY --from=build /build/app /app
USER castlift
WORKDIR /app
ENV SERVER_ADDRESS=0.0.0.0 CASTLIFT_DATA_DIR=/data
VOLUME /data
EXPOSE 8080
HEALTHCHECK --start-period=60s CMD ["curl", "-fsS", "http://127.0.0.1:8080/actuator/health/readiness"]
# tini reaps a terminated Postgres process, which would otherwise block its restart.
ENTRYPOINT ["tini", "--", "java", "-XX:MaxRAMPercentage=60", "-XX:+ExitOnOutOfMemoryError", "-jar", "castlift.jar"]
