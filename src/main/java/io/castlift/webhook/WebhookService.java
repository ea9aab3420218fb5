package io.castlift.webhook;

import static java.util.Objects.requireNonNullElse;

import io.castlift.error.FieldKey;
import io.castlift.error.ProblemCode;
import io.castlift.http.url.HttpUrl;
import io.castlift.paging.CursorPage;
import io.castlift.paging.CursorPageRequest;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Service;

/** Manages webhooks and their delivery history. */
@Service
public class WebhookService {
    private final WebhookRepository webhookRepository;
    private final DeliveryRepository deliveryRepository;

    WebhookService(
            WebhookRepository webhookRepository, DeliveryRepository deliveryRepository, MeterRegistry meterRegistry) {
        this.webhookRepository = webhookRepository;
        this.deliveryRepository = deliveryRepository;
        Gauge.builder("castlift.webhook.backlog", deliveryRepository::countPending)
                .register(meterRegistry);
    }

    /** @param events null for all event types */
    public Webhook create(@Nullable String url, @Nullable List<EventType> events) {
        HttpUrl parsedUrl = HttpUrl.parse(url)
                .orElseThrow(
                        () -> ProblemCode.INVALID_REQUEST.toException("catalog.not_http_url", new FieldKey("url")));
        List<EventType> requestedEvents = requireNonNullElse(events, List.of(EventType.values()));
        if (requestedEvents.isEmpty() || requestedEvents.stream().anyMatch(Objects::isNull)) {
            throw ProblemCode.INVALID_REQUEST.toException("webhook.no_events");
        }
        return webhookRepository.insert(parsedUrl, requestedEvents, WebhookSigner.generateSecret());
    }

    public CursorPage<Webhook> list(CursorPageRequest paging) {
        return webhookRepository.list(paging);
    }

    public Webhook get(long id) {
        return webhookRepository
                .findById(id)
                .orElseThrow(() -> ProblemCode.WEBHOOK_NOT_FOUND.toException("webhook.not_found", id));
    }

    public int count() {
        return webhookRepository.count();
    }

    /** Restores the events that the webhook had before it was disabled. */
    public Webhook enableWebhook(long id) {
        webhookRepository.restoreEvents(id);
        return get(id);
    }

    /** Deletes webhook {@code id} and all its deliveries, including pending ones. */
    public void delete(long id) {
        webhookRepository.delete(get(id).id());
    }

    /** Lists the deliveries of {@code webhookId}, newest first. */
    public CursorPage<Delivery> listDeliveries(long webhookId, CursorPageRequest paging) {
        return deliveryRepository.listByWebhook(get(webhookId).id(), paging);
    }

    public int countDeliveries(long webhookId) {
        return deliveryRepository.countByWebhook(webhookId);
    }

    /**
     * Requeues deliveries with their original ids and returns their count.
     *
     * @param deliveryId null for all failed deliveries
     */
    public int resendDeliveries(long webhookId, @Nullable Long deliveryId) {
        if (get(webhookId).switchedOff()) {
            throw ProblemCode.INVALID_REQUEST.toException("webhook.disabled", webhookId);
        }
        return deliveryRepository.requeue(webhookId, deliveryId);
    }

    @Scheduled(initialDelayString = "1m", fixedDelayString = "1h")
    void deleteExpiredDeliveries() {
        deliveryRepository.deleteExpired();
    }
}
