package io.castlift.testing;

import com.example.addon.PodcasterNotifier;
import io.castlift.imports.ImportEvent;
import io.castlift.imports.Progress;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.springframework.context.event.EventListener;
import org.springframework.core.annotation.Order;
import org.springframework.test.util.ReflectionTestUtils;
import tools.jackson.databind.JsonNode;

/**
 * Add-on that records events and mail, and has a listener that throws for episodes titled {@link #FAILING_TITLE}.
 * Registered only by {@link TestApplication}.
 */
public class EventRecorder implements PodcasterNotifier.Mailer {

    public static final String FAILING_TITLE = "Makes a listener throw";

    public final Map<String, String> mailByRecipient = new ConcurrentHashMap<>();
    public volatile Consumer<ImportEvent> eventCallback = event -> {};

    private final Map<String, List<ImportEvent>> eventsByJobId = new ConcurrentHashMap<>();

    public List<ImportEvent> getEvents(JsonNode job) {
        return List.copyOf(getOrCreateEventList(ApiClient.getJobId(job)));
    }

    public <T extends ImportEvent> List<T> getEvents(JsonNode job, Class<T> type) {
        return getEvents(job).stream().filter(type::isInstance).map(type::cast).toList();
    }

    @EventListener
    @Order(1)
    void throwOnFailingTitle(ImportEvent.EpisodeImported event) {
        if (FAILING_TITLE.equals(event.episode().fields().title())) {
            throw new IllegalStateException("This listener is meant to fail");
        }
    }

    @EventListener
    @Order(2)
    void recordEvent(ImportEvent event) {
        eventCallback.accept(event);
        getOrCreateEventList(extractJobId(event)).add(event);
    }

    @Override
    public void send(String to, String text) {
        mailByRecipient.put(to, text);
    }

    private List<ImportEvent> getOrCreateEventList(String jobId) {
        return eventsByJobId.computeIfAbsent(jobId, key -> Collections.synchronizedList(new ArrayList<>()));
    }

    private static String extractJobId(ImportEvent event) {
        if (event.getClass().getSimpleName().startsWith("Episode")) {
            return ReflectionTestUtils.invokeMethod(event, "jobId");
        }
        return ReflectionTestUtils.<Progress>invokeMethod(event, "progress").jobId();
    }
}
