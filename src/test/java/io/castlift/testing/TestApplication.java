package io.castlift.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.example.addon.ExampleAddOn;
import io.castlift.Castlift;
import io.castlift.database.SqlErrorClassifier;
import io.castlift.imports.pipeline.JobControlService;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.jdbc.core.simple.JdbcClient;
import tools.jackson.databind.JsonNode;

/** Runs the application in the test JVM, with the example add-on and a {@link EventRecorder}. */
public final class TestApplication extends ApiClient implements AutoCloseable {

    private static TestApplication sharedInstance;
    private static TestApplication manuallyScheduledInstance;

    public final TestDatabase database;
    private final ConfigurableApplicationContext context;

    private TestApplication(TestDatabase database, ConfigurableApplicationContext context) {
        super(context.getEnvironment().getRequiredProperty("local.server.port", Integer.class));
        this.database = database;
        this.context = context;
    }

    public static TestApplication startApplication(TestDatabase database, String... settings) {
        List<String> args = new ArrayList<>(database.getArguments());
        args.addAll(List.of(settings));
        Map<String, String> defaults = Map.of(
                "server.port",
                "0",
                "castlift.api-token",
                TOKEN,
                "castlift.fetch.allowed-networks",
                "127.0.0.1/32",
                "castlift.data-dir",
                "target/nodes/" + UUID.randomUUID(),
                "castlift.import.retry-delay",
                "50ms",
                "castlift.media.retry-delay",
                "10ms",
                "logging.level.io.castlift",
                "warn");
        defaults.forEach((key, value) -> {
            if (args.stream().noneMatch(arg -> arg.startsWith("--" + key + "="))) {
                args.add("--" + key + "=" + value);
            }
        });
        return new TestApplication(
                database,
                new SpringApplicationBuilder(
                                Castlift.class,
                                EventRecorder.class,
                                TestImportHook.class,
                                SettableClock.class,
                                ExampleAddOn.class)
                        .run(args.toArray(String[]::new)));
    }

    /** Returns the instance that most tests share. */
    public static synchronized TestApplication getShared() {
        if (sharedInstance == null) {
            sharedInstance = startApplication(
                    TestDatabase.create(),
                    "--castlift.fetch.timeout=5s",
                    "--castlift.fetch.max-size=60MB",
                    "--castlift.media.max-size=5MB",
                    "--castlift.allowed-origins=https://wizard.example");
        }
        return sharedInstance;
    }

    /**
     * Returns a shared instance for manual scheduling: the scheduler is disabled, and each slice runs one step of at
     * most 5 records.
     */
    public static synchronized TestApplication getManuallyScheduled() {
        if (manuallyScheduledInstance == null) {
            manuallyScheduledInstance = startApplication(
                    TestDatabase.create(),
                    "--spring.quartz.auto-startup=false",
                    "--castlift.import.slice=0",
                    "--castlift.import.batch-size=5",
                    "--castlift.import.stall-after=1h");
        }
        return manuallyScheduledInstance;
    }

    public <T> T getBean(Class<T> type) {
        return context.getBean(type);
    }

    public <T> Collection<T> getBeans(Class<T> type) {
        return context.getBeansOfType(type).values();
    }

    public JdbcClient getJdbcClient() {
        return getBean(JdbcClient.class);
    }

    /** Runs one slice of {@code job}, as the scheduler would. */
    public JsonNode runSlice(JsonNode job) {
        getBean(JobControlService.class).runSlice(getJobId(job));
        return getProgress(job);
    }

    /**
     * Runs a slice of {@code job} whose first write to {@code table} fails, as on a lost connection. Returns false if
     * the slice did not write to {@code table}.
     */
    public boolean runSliceWithWriteFailure(String table, JsonNode job) {
        getJdbcClient().sql("""
                create or replace function fail_write() returns trigger language plpgsql as $$ begin raise exception 'injected failure' using errcode = '57014'; end $$;
                create trigger fail_write after insert or update on %s for each statement execute function fail_write()
                """.formatted(table)).update();
        Throwable failure =
                catchThrowable(() -> getBean(JobControlService.class).runSlice(getJobId(job)));
        getJdbcClient()
                .sql("drop trigger fail_write on " + table
                        + "; delete from show_lease; update import_job set runs_without_progress = 0")
                .update();
        assertThat(failure == null || SqlErrorClassifier.isOutage(failure))
                .as("only the injected failure stops the slice, not %s", failure)
                .isTrue();
        return failure != null;
    }

    public JsonNode runAllSlices(JsonNode job) {
        return awaitCondition()
                .pollInterval(Duration.ofMillis(1))
                .until(
                        () -> runSlice(job),
                        state -> !state.path("status").asString().equals("running"));
    }

    /** Advances the clock of {@link #getManuallyScheduled} by more than its {@code castlift.import.stall-after}. */
    public void advancePastStallTimeout() {
        getBean(SettableClock.class).advanceBy(Duration.ofMinutes(61));
    }

    public int countRows(String fromWhere, Object... values) {
        return getJdbcClient()
                .sql("select count(*) from " + fromWhere)
                .params(values)
                .query(Integer.class)
                .single();
    }

    @Override
    public void close() {
        context.close();
    }
}
